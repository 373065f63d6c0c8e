#include "actors/rules/mind/loops/errand.h"

#include <cmath>

#include <fmt/format.h>

#include "actors/rules/core/later_names.h"

namespace umwelt {
namespace {

// What an errand's spots are counted in.
const std::string& FloorKeyOf(const v1::Place& place) {
  return place.has_plot() ? place.plot().landscape() : place.key();
}

}  // namespace

std::string Errand::PathOf(std::string_view name) const {
  return fmt::format("{}.{}", root_, name);
}

std::string_view Errand::stage() const {
  const bool here = cycle_.memory.Text(PathOf("place")) == FloorKeyOf(*cycle_.scene().place);
  return here ? cycle_.memory.Text(PathOf("stage")) : std::string_view();
}

void Errand::Begin(std::string_view stage, double seconds) const {
  cycle_.memory.Set(PathOf("place"), FloorKeyOf(*cycle_.scene().place));
  cycle_.memory.Set(PathOf("stage"), std::string(stage));
  Set("until", SecondsOf(cycle_.mind.age) + seconds);
}

bool Errand::IsOverdue() const { return SecondsOf(cycle_.mind.age) >= Number("until").value_or(0); }

std::optional<double> Errand::Number(std::string_view name) const {
  return cycle_.memory.Number(PathOf(name));
}

// Two decimals are enough to walk by, and easier to read.
void Errand::Set(std::string_view name, double number) const {
  cycle_.memory.Set(PathOf(name), std::round(number * 100) / 100);
}

Vec Errand::Spot(const std::string& name) const {
  return {Number(name + ".x").value_or(0), Number(name + ".y").value_or(0), cycle_.position().z};
}

void Errand::SetSpot(const std::string& name, Vec spot) const {
  Set(name + ".x", spot.x);
  Set(name + ".y", spot.y);
}

std::string BuiltInVerbName(const Cycle& cycle, const std::string& verb) {
  const Verb* set_aside = cycle.world().FindVerb(SpareNameOf(verb));
  return set_aside != nullptr ? std::string(set_aside->name) : verb;
}

std::optional<Decision> StepToward(const Cycle& cycle, const LoopPriority& priority, Vec spot,
                                   const std::string& verb) {
  constexpr double kThereMetres = 1;
  spot = ClampToPlace(*cycle.scene().place, spot);
  const bool walking = IsWalking(cycle);
  if (!walking && Distance(cycle.position(), spot) <= kThereMetres) return std::nullopt;
  Decision step = WalkTo(cycle, priority, spot, verb);
  if (!walking && !step.order) return std::nullopt;
  return step;
}

Decision TurnTo(const Cycle& cycle, const LoopPriority& priority, double bearing) {
  // So far off that it does not matter just where the creature stands.
  constexpr double kFarMetres = 1000;
  Decision turn = priority.Decide("face");
  v1::Order& order = turn.order.emplace();
  order.set_verb(BuiltInVerbName(cycle, "face"));
  *order.mutable_position() = ToProto(cycle.position() + (Heading(bearing) * kFarMetres));
  return turn;
}

}  // namespace umwelt
