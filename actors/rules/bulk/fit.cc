#include "actors/rules/bulk/fit.h"

#include <algorithm>

#include "actors/rules/core/limits.h"

namespace umwelt::bulk {
namespace {

// A tolerance for rounding, so that a value equal to a limit passes.
bool Exceeds(double value, double limit) {
  constexpr double kTolerance = 1 + 1e-12;
  return value > limit * kTolerance;
}

bool Overfills(Microlitres volume, const Body& holder) {
  return Exceeds(static_cast<double>(volume), holder.bulk().capacity().value() * kMicrolitresPerM3);
}

bool Overloads(Micrograms mass, const Body& holder) {
  return Exceeds(static_cast<double>(mass), holder.bulk().max_weight().value() * kMicrogramsPerKg);
}

bool Grips(const Body& holder, Microlitres volume) {
  const v1::Bulk& bulk = holder.bulk();
  return !Exceeds(bulk.snug().value() * bulk.capacity().value() * kMicrolitresPerM3,
                  static_cast<double>(volume));
}

double MaxLengthIn(const Body& holder) {
  return holder.bulk().max_depth().value() +
         (holder.shut() ? 0 : holder.bulk().protrusion().value());
}

int CountHolders(const Body* body) {
  int count = 0;
  for (; body != nullptr; body = body->holder()) ++count;
  return count;
}

// Neither a Place nor a seat counts as a level of nesting.
int NestingOf(const Body* body) {
  int depth = 0;
  for (; body != nullptr; body = body->holder()) {
    if (body->role() != v1::Bulk::ROLE_PLACE && body->role() != v1::Bulk::ROLE_SEAT) ++depth;
  }
  return depth;
}

// The innermost body that is, or holds, each of the two. Null if there is none.
const Body* CommonHolder(const Body* a, const Body* b) {
  int depth_difference = CountHolders(a) - CountHolders(b);
  for (; depth_difference > 0; --depth_difference) a = a->holder();
  for (; depth_difference < 0; ++depth_difference) b = b->holder();
  for (; a != b; b = b->holder()) a = a->holder();
  return a;
}

std::optional<Limit> CheckEntrances(const Size& size, const Body& holder, bool shut) {
  if (holder.role() != v1::Bulk::ROLE_CONTAINER) return std::nullopt;
  // Otherwise a refusal to mix would reveal what is inside.
  if (shut && size.fluid != nullptr) return Limit::kShut;
  Limit limit = Limit::kShut;
  for (const v1::Entrance& entrance : holder.bulk().entrances()) {
    if (shut && !entrance.always_open()) continue;
    if (!Exceeds(size.frontal_area, entrance.area().value())) return std::nullopt;
    limit = Limit::kEntrance;
  }
  return limit;
}

// Checks the entrances of each holder from `inner` up to, but not including, `outer`.
std::optional<FitFailure> CheckWay(const Size& size, const Body* inner, const Body* outer) {
  for (; inner != outer; inner = inner->holder()) {
    if (const auto limit = CheckEntrances(size, *inner, inner->shut()))
      return FitFailure{*limit, inner};
  }
  return std::nullopt;
}

std::optional<FitFailure> CheckWayOut(const Size& size, const Body* from, const Body* outer) {
  if (from != nullptr && !size.rigid && size.fluid == nullptr && from->load().has_rigid() &&
      !Grips(*from, from->load().solid_volume() - size.volume)) {
    return FitFailure{Limit::kWedged, from};
  }
  return CheckWay(size, from, outer);
}

// Checks the capacity, weight and depth of the destination, and of each holder above it. From
// `common` up, the weight is counted already, and the volume may be.
std::optional<FitFailure> CheckRoom(const Size& size, const Body* from, const Body* common,
                                    const Body& into) {
  bool counted = true;
  for (const Body* left = from; left != common; left = left->holder()) counted &= left->Expands();

  bool weighs = true;
  Microlitres growth = size.volume;
  double length = size.length;
  for (const Body* holder = &into; holder != nullptr; holder = holder->holder()) {
    const Load& load = holder->load();
    if (holder == common) {
      weighs = false;
      if (counted) growth = 0;
    }
    if (growth > 0 && Overfills(load.volume() + growth, *holder)) {
      return FitFailure{Limit::kCapacity, holder};
    }
    if (weighs && Overloads(load.mass() + size.mass, *holder))
      return FitFailure{Limit::kWeight, holder};
    if (Exceeds(length, MaxLengthIn(*holder))) return FitFailure{Limit::kDepth, holder};

    length = holder->LengthWith(load.volume() + growth, std::max(length, load.longest()));
    if (length <= holder->size().length) length = 0;
    if (!holder->Expands()) growth = 0;
  }
  return std::nullopt;
}

std::optional<Limit> CheckFluid(const Size& size, const Body& into) {
  if (size.fluid == nullptr) return std::nullopt;
  if (!into.bulk().tight().value()) return Limit::kTightness;
  const v1::Bulk* present = into.load().fluid();
  return present != nullptr && present != size.fluid ? std::optional(Limit::kMixing) : std::nullopt;
}

std::optional<Limit> CheckGrip(const Size& size, const Body& into) {
  if (!size.rigid || into.bulk().snug().value() <= 0) return std::nullopt;
  if (into.load().has_rigid() || size.several) return Limit::kCapacity;
  return Grips(into, into.load().solid_volume() + size.volume) ? std::nullopt
                                                               : std::optional(Limit::kLoose);
}

bool IsOccupied(const Body& thing) {
  return thing.role() == v1::Bulk::ROLE_SEAT && !thing.load().empty();
}

}  // namespace

std::optional<FitFailure> CheckFit(const Body& thing, const Body& into) {
  if (IsOccupied(thing)) return FitFailure{Limit::kOccupied, &thing};
  for (const Body* holder = &into; holder != nullptr; holder = holder->holder()) {
    if (holder == &thing) return FitFailure{Limit::kItself, &thing};
  }
  return CheckFit(thing.size(), thing.holder(), into);
}

std::optional<FitFailure> CheckFit(const Size& size, const Body* from, const Body& into) {
  if (from == &into) return std::nullopt;
  const auto here = [&](Limit limit) { return FitFailure{limit, &into}; };
  if (NestingOf(&into) + size.height > kMaxContainmentDepth) return here(Limit::kNesting);

  const Body* common = CommonHolder(from, &into);
  std::optional<FitFailure> way_in;
  if (from != nullptr) {
    way_in = CheckWay(size, &into, common);
  } else if (const auto limit = CheckEntrances(size, into, false)) {
    way_in = here(*limit);
  }
  // A shut container must not reveal how full it is, unless the thing can get into it.
  if (way_in && from != nullptr && way_in->at->shut()) return way_in;
  if (const auto failure = CheckWayOut(size, from, common)) return failure;
  if (const auto limit = CheckFluid(size, into)) return here(*limit);
  if (const auto failure = CheckRoom(size, from, common, into)) return failure;
  if (way_in) return way_in;
  if (const auto limit = CheckGrip(size, into)) return here(*limit);
  return std::nullopt;
}

std::optional<FitFailure> CheckRemoval(const Body& thing) {
  if (IsOccupied(thing)) return FitFailure{Limit::kOccupied, &thing};
  return CheckWayOut(thing.size(), thing.holder(), nullptr);
}

Millilitres MostThatFits(const Body& fluid, Millilitres most, const Body& into) {
  Millilitres fits = 0;
  while (fits < most) {
    const Millilitres trial = most - (most - fits) / 2;
    if (CheckFit(SizeOfFluid(fluid.bulk(), trial), fluid.holder(), into)) {
      most = trial - 1;
    } else {
      fits = trial;
    }
  }
  return fits;
}

bool PassesExit(const Size& traveller, double area) { return !Exceeds(traveller.widest, area); }

bool Protrudes(const Body& container) {
  return container.bulk().protrusion().value() > 0 &&
         Exceeds(container.load().longest(), container.bulk().max_depth().value());
}

}  // namespace umwelt::bulk
