#include "actors/rules/bulk/body.h"

#include <algorithm>
#include <cmath>

#include "actors/rules/bulk/estimate.h"

namespace umwelt::bulk {
namespace {

constexpr int kMicrolitresPerMillilitre = 1000;

// Rounds down, so that three thirds of a litre go into a litre, but allows for the floating-point
// error in a decimal such as 0.07.
__int128_t ToWholeUnits(double value) {
  constexpr double kRoundingSlack = 1 + 1e-14;
  return std::max<__int128_t>(1, static_cast<__int128_t>(value * kRoundingSlack));
}

Microlitres FoldedVolume(const v1::Bulk& bulk) {
  return ToWholeUnits(bulk.min_volume().value() * kMicrolitresPerM3);
}

}  // namespace

Millilitres AmountOf(double m3) { return std::llround(m3 * kMillilitresPerM3); }

Size SizeOfFluid(const v1::Bulk& fluid, Millilitres amount) {
  // Each millilitre has the same whole mass, so dividing a fluid conserves that too.
  const Micrograms each =
      ToWholeUnits(fluid.density().value() * kWaterKgPerM3 * kMicrogramsPerKg / kMillilitresPerM3);
  return {.mass = each * amount,
          .volume = Microlitres{amount} * kMicrolitresPerMillilitre,
          .fluid = &fluid};
}

void Load::Count(const Size& size, int sign) {
  mass_ += sign * size.mass;
  volume_ += sign * size.volume;
  for (const auto& [histogram, value] :
       {std::pair(&lengths_, size.length), {&widths_, size.widest}, {&heights_, size.height}}) {
    auto count = std::ranges::lower_bound(*histogram, value, {}, &Histogram::value_type::first);
    if (count == histogram->end() || count->first != value)
      count = histogram->emplace(count, value, 0);
    count->second += sign;
    if (count->second == 0) histogram->erase(count);
  }
  if (size.rigid) rigid_ += sign;
  if (size.fluid == nullptr) return;
  fluids_ += sign;
  fluid_volume_ += sign * size.volume;
  if (sign > 0) fluid_ = size.fluid;
}

Body::Body(const v1::Bulk& bulk, const v1::EntityState* state)
    : bulk_(&bulk),
      state_(state),
      amount_(IsFluid(bulk) ? std::max<Millilitres>(1, AmountOf(bulk.min_volume().value())) : 0),
      size_(Measure()) {}

void Body::MoveTo(Body* holder) {
  if (holder_ != nullptr) holder_->Unreserve(size_);
  holder_ = holder;
  if (holder_ != nullptr) holder_->Reserve(size_);
}

void Body::SetAmount(Millilitres amount) {
  amount_ = amount;
  Propagate();
}

void Body::SetCount(uint64_t count) {
  count_ = count;
  Propagate();
}

void Body::Reserve(const Size& size) {
  load_.Add(size);
  Propagate();
}

void Body::Unreserve(const Size& size) {
  load_.Remove(size);
  Propagate();
}

bool Body::shut() const {
  return state_ != nullptr &&
         (state_->closure() == v1::CLOSURE_CLOSED || state_->closure() == v1::CLOSURE_LOCKED);
}

bool Body::Expands() const {
  return role() == v1::Bulk::ROLE_SEAT ||
         (role() == v1::Bulk::ROLE_CONTAINER && bulk_->flexible().value());
}

double Body::LengthWith(Microlitres volume, double longest) const {
  const double own = bulk_->longest().value();
  const bool container = role() == v1::Bulk::ROLE_CONTAINER;
  if (!bulk_->flexible().value()) {
    return own + (container ? std::max(0.0, longest - bulk_->max_depth().value()) : 0);
  }
  const Microlitres bundle = FoldedVolume(*bulk_) + (container ? volume : 0);
  const double folded = std::min(own, std::cbrt(static_cast<double>(bundle) / kMicrolitresPerM3));
  return container ? std::max(folded, longest) : folded;
}

Size Body::Measure() const {
  if (IsFluid(*bulk_)) return SizeOfFluid(*bulk_, amount_);
  const bool flexible = bulk_->flexible().value();
  const Microlitres full = ToWholeUnits(bulk_->actual_volume().value() * kMicrolitresPerM3);
  Size size{.mass = ToWholeUnits(bulk_->mass().value() * kMicrogramsPerKg) + load_.mass(),
            .volume = (flexible ? FoldedVolume(*bulk_) : full) + (Expands() ? load_.volume() : 0),
            .length = LengthWith(load_.volume(), load_.longest()),
            .frontal_area = bulk_->frontal_area().value(),
            .height = load_.height() + 1,
            .rigid = !flexible};
  if (flexible) {
    // It passes an opening stretched to its full length, but no thinner than its contents.
    size.frontal_area *= static_cast<double>(size.volume) / static_cast<double>(full);
    if (Expands()) size.frontal_area = std::max(size.frontal_area, load_.widest());
  }
  size.widest = std::max(size.frontal_area, load_.widest());
  if (count_ > 1) {
    size.mass += (count_ - 1) * (size.mass - load_.mass());
    size.volume += (count_ - 1) * (flexible ? FoldedVolume(*bulk_) : full);
    size.several = true;
  }
  return size;
}

void Body::Propagate() {
  for (Body* body = this; body != nullptr; body = body->holder_) {
    const Size before = std::exchange(body->size_, body->Measure());
    if (body->holder_ == nullptr) break;
    body->holder_->load_.Add(body->size_);
    body->holder_->load_.Remove(before);
  }
}

}  // namespace umwelt::bulk
