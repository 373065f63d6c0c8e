#include "services/content/circle/bulk_fitter.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/bulk/units.h"
#include "actors/rules/core/limits.h"
#include "services/content/circle/bulk_estimates.h"
#include "services/content/settings.h"

namespace umwelt::circle {
namespace {

// The margin on an enlarged measure, which also covers rounding.
constexpr double kMargin = 1.1;
// The default size of a room, and how much of it may be filled.
constexpr double kRoomMetres = 7;
constexpr double kRoomHeightMetres = 3;
constexpr double kRoomFill = 0.5;

std::string MeasureText(const v1::Measure& measure, std::string_view unit) {
  return measure.value() > 0 ? fmt::format("{:.6g} {}", measure.value(), unit) : "";
}

Yaml MapEstimates(const v1::Bulk& guess) {
  Yaml estimates = Yaml::Map(Yaml::Layout::kCompact)
                       .Set("material", guess.material().key())
                       .Set("shape", guess.shape().key())
                       .Set("mass", MeasureText(guess.mass(), "kg"))
                       .Set("longest", MeasureText(guess.longest(), "m"))
                       .Set("capacity", MeasureText(guess.capacity(), "m3"))
                       .Set("max_weight", MeasureText(guess.max_weight(), "kg"))
                       .Set("max_depth", MeasureText(guess.max_depth(), "m"));
  if (!guess.entrances().empty())
    estimates.Set("entrance", MeasureText(guess.entrances(0).area(), "m2"));
  if (guess.flexible().value()) estimates.Set("flexible", "true");
  if (guess.tight().value()) estimates.Set("tight", "true");
  return estimates;
}

// The objects that end up inside an object of the same number, directly or not: a in b here, and b
// in a there.
std::vector<int> LoadedIntoThemselves(const InitialState& initial) {
  std::map<int, std::set<int>> held;
  for (const InitialState::Thing& thing : initial.things) {
    if (thing.is_mob) continue;
    std::set<int>& inside = held[thing.number];
    for (const size_t inner : thing.contents) inside.insert(initial.things[inner].number);
  }
  std::vector<int> found;
  for (const auto& [number, inside] : held) {
    std::set<int> reached = inside;
    for (std::vector<int> next(inside.begin(), inside.end()); !next.empty();) {
      const std::set<int>& further = held.at(next.back());
      next.pop_back();
      for (const int inner : further) {
        if (reached.insert(inner).second) next.push_back(inner);
      }
    }
    if (reached.contains(number)) found.push_back(number);
  }
  return found;
}

}  // namespace

BulkFitter::BulkFitter(const Records& records, const InitialState& initial, Warnings& warnings)
    : records_(records), initial_(initial) {
  for (const auto& [number, mob] : records.mobs)
    kinds_[{true, number}] = {.guess = GuessMob(mob), .source = mob.source};
  for (const auto& [number, object] : records.objects) {
    const bool container =
        object.type == kTypeContainer || IsVessel(object) || initial.holders.contains(number);
    kinds_[{false, number}] = {.guess = GuessObject(object, container), .source = object.source};
    if (object.weight_pounds <= 0)
      warnings.Count(object.source, "objects that weigh nothing get an estimated mass");
    if (const auto drink = DrinkIn(object); drink && drink->kind.empty()) {
      warnings.Count(object.source, "vessels are empty, as no built-in liquid is like theirs");
    }
  }
  // A rigid thing never fits inside another of its kind, however much it is enlarged.
  for (const int number : LoadedIntoThemselves(initial)) {
    SizedKind& kind = kinds_.at({false, number});
    if (!bulk::Estimate(kind.guess).flexible().value()) kind.enlarged.insert("flexibility");
    kind.guess.mutable_flexible()->set_value(true);
  }
  for (auto& [key, kind] : kinds_) kind.bulk = bulk::Estimate(kind.guess);

  // Enlarging one holder may overfill another, a level further out.
  for (int round = 0; round < 3 * kMaxContainmentDepth; ++round) {
    if (!EnlargeAll()) break;
  }
  for (const auto& [key, kind] : kinds_) {
    if (kind.enlarged.empty()) continue;
    if (key.first) {
      warnings.Count(kind.source, "mobs are made strong enough for what they are given");
    } else {
      warnings.Add(kind.source, fmt::format("object {} is enlarged to hold what is put in it: {}",
                                            key.second, fmt::join(kind.enlarged, ", ")));
    }
  }
}

void BulkFitter::Describe(const Mob& mob, Yaml& kind) const {
  kind.Set("estimates", MapEstimates(kinds_.at({true, mob.number}).guess));
}

void BulkFitter::Describe(const Object& object, Yaml& kind) const {
  if (IsVessel(object) && !initial_.holders.contains(object.number)) kind.Set("container", "true");
  kind.Set("estimates", MapEstimates(kinds_.at({false, object.number}).guess));
  if (const auto drink = DrinkIn(object); drink && !drink->kind.empty()) {
    const Yaml entry = Yaml::Map(Yaml::Layout::kCompact)
                           .Set("kind", drink->kind)
                           .Set("amount", fmt::format("{:.6g} l", drink->m3 * 1000));
    kind.Set("contents", Yaml::List().Add(entry));
  }
}

bool BulkFitter::SuitsKit(const Object& object) const {
  v1::Bulk person;
  person.set_role(v1::Bulk::ROLE_CREATURE);
  person = bulk::Estimate(person);
  const bulk::Size size = bulk::Body(kinds_.at({false, object.number}).bulk).size();
  return 2 * size.kg() <= person.max_weight().value() && 2 * size.m3() <= person.capacity().value();
}

std::optional<int> BulkFitter::MetresOf(const Room& room) const {
  const auto filled = filled_.find(room.number);
  if (filled == filled_.end()) return std::nullopt;
  const double metres = std::ceil(std::sqrt(filled->second / kRoomFill / kRoomHeightMetres));
  return metres > kRoomMetres ? std::optional(static_cast<int>(metres)) : std::nullopt;
}

std::optional<double> BulkFitter::Doorway() const {
  return widest_ > content::DefaultSettings().doorway()
             ? std::optional(RoundTo(2, kMargin * widest_))
             : std::nullopt;
}

bool BulkFitter::EnlargeAll() {
  bool changed = false;
  widest_ = 0;
  for (const auto& [room, things] : initial_.rooms) {
    double& filled = filled_[room] = 0;
    for (const size_t index : things) {
      const bulk::Size size = Pack(index, changed);
      filled += size.m3();
      if (initial_.things[index].is_mob) widest_ = std::max(widest_, size.widest);
    }
  }
  for (const auto& [key, kind] : kinds_) {
    if (key.first) widest_ = std::max(widest_, kind.bulk.frontal_area().value());
  }
  return changed;
}

bulk::Size BulkFitter::Pack(size_t index, bool& changed) {
  const InitialState::Thing& thing = initial_.things[index];
  std::vector<bulk::Size> contents;
  if (const auto drink = thing.is_mob ? std::nullopt : DrinkIn(records_.objects.at(thing.number));
      drink && !drink->kind.empty()) {
    // No built-in drink is denser than water.
    const bulk::Microlitres volume = std::llround(drink->m3 * bulk::kMicrolitresPerM3);
    contents.push_back({.mass = volume * 1000, .volume = volume});
  }
  for (const size_t inner : thing.contents) contents.push_back(Pack(inner, changed));

  SizedKind& kind = kinds_.at({thing.is_mob, thing.number});
  bulk::Load load;
  for (const bulk::Size& size : contents) load.Add(size);
  if (Enlarge(kind, load)) {
    changed = true;
    kind.bulk = bulk::Estimate(kind.guess);
  }
  bulk::Body body(kind.bulk);
  for (const bulk::Size& size : contents) body.Reserve(size);
  return body.size();
}

bool BulkFitter::Enlarge(SizedKind& holder, const bulk::Load& load) {
  const v1::Bulk& bulk = holder.bulk;
  v1::Bulk& guess = holder.guess;
  const bulk::Size total{.mass = load.mass(), .volume = load.volume()};
  bool changed = false;
  const auto raise = [&](const char* name, double need, const v1::Measure& limit, auto field) {
    if (need <= limit.value() * (1 + 1e-13)) return;
    field()->set_value(RoundTo(3, kMargin * need));
    holder.enlarged.insert(name);
    changed = true;
  };
  raise("capacity", total.m3(), bulk.capacity(), [&] { return guess.mutable_capacity(); });
  raise("max weight", total.kg(), bulk.max_weight(), [&] { return guess.mutable_max_weight(); });
  raise("max depth", load.longest(), bulk.max_depth(), [&] { return guess.mutable_max_depth(); });
  for (const v1::Entrance& entrance : bulk.entrances()) {
    raise("entrance", load.widest(), entrance.area(), [&] {
      guess.clear_entrances();
      return guess.add_entrances()->mutable_area();
    });
  }
  return changed;
}

}  // namespace umwelt::circle
