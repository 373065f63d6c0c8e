#include "actors/rules/mind/condition.h"

#include <cmath>
#include <optional>

#include "actors/rules/core/find.h"
#include "actors/rules/stimuli/light.h"
#include "actors/rules/stimuli/media.h"

namespace umwelt {
namespace {

// The reception of the light that is all around, to the nearest power of ten.
double LightIn(const Scene& scene) {
  double light = 0;
  for (const Impression& ambient : scene.ambience) {
    if (ambient.medium->key() == kLight)
      light = std::max(light, std::pow(10, ambient.strength - v1::STRENGTH_MEDIUM));
  }
  return light;
}

// With no object, that of whoever present is blamed most.
double BlameFor(const Cycle& cycle, const Thing* object) {
  if (object != nullptr) return cycle.mind.beliefs.Blame(*object);
  double most = 0;
  for (const ThingPtr& thing : cycle.scene().things)
    most = std::max(most, cycle.mind.beliefs.Blame(*thing));
  return most;
}

// For a deed, the value is a kind that the doer is believed to be of.
bool Believes(const v1::Property& claim, const Cycle& cycle) {
  const v1::Belief* best = cycle.mind.beliefs.Best(claim.name());
  if (best == nullptr || best->trust() < kEvenTrust) return false;
  if (!IsDeed(best->information())) return ValueOf(best->information()) == ValueOf(claim);
  return std::ranges::any_of(cycle.mind.beliefs.all(), [&](const v1::Belief& belief) {
    const v1::Deed& deed = belief.information().deed();
    const v1::Kind* doer = cycle.world().FindKind(deed.doer().kind());
    return belief.information().name() == claim.name() && belief.trust() >= kEvenTrust &&
           !deed.denied() && doer != nullptr && IsA(*doer, claim.text());
  });
}

// Nothing if the creature cannot tell.
std::optional<double> Measure(std::string_view name, const Cycle& cycle, const Thing* object) {
  if (name == "hunger") return cycle.memory.Number(kHunger).value_or(0);
  if (name == "fatigue") return cycle.memory.Number(kFatigue).value_or(0);
  if (name == "growth") return cycle.scene().growth;
  if (name == "hour") return HourAt(cycle.world().content(), cycle.now);
  if (name == "light") return LightIn(cycle.scene());
  if (name == "blame") return BlameFor(cycle, object);
  if (const auto emotion = FindEmotion(name)) return cycle.mind.Mood()[*emotion];
  if (name.starts_with(kMemoryPrefix))
    return cycle.memory.Number(name.substr(kMemoryPrefix.size()));
  if (name.starts_with(kOwnPrefix)) {
    name.remove_prefix(kOwnPrefix.size());
    const v1::Property* own = FindBy(cycle.mind.kind.properties(), name, &v1::Property::name);
    if (own == nullptr || !own->has_number()) return std::nullopt;
    return own->number() * TraitOf(cycle.mind.traits.get(), name);
  }
  if (object == nullptr) return std::nullopt;
  if (name == "distance") return cycle.MetresTo(*object);
  if (name == "its.growth") return object->growth();
  if (name.starts_with(kObjectPrefix)) return object->Number(name.substr(kObjectPrefix.size()));
  const Stance stance = cycle.mind.relations.Toward(*object, cycle.mind.age);
  return name == "intimacy" ? stance.intimacy : stance.attitude;
}

bool Passes(const v1::Clause& clause, const Cycle& cycle, const Thing* object) {
  const Scene& scene = cycle.scene();
  const v1::Property& property = clause.property();
  switch (clause.test()) {
    case v1::Clause::TEST_IS:
      return SeemsAny({.kind = scene.true_kind}, clause.keys());
    case v1::Clause::TEST_CARRIES:
      return std::ranges::any_of(scene.things, [&](const ThingPtr& thing) {
        return thing->carried && SeemsAny(*thing, clause.keys());
      });
    case v1::Clause::TEST_AT:
      return std::ranges::any_of(clause.keys(), [&](const std::string& key) {
        return key == WholeKeyOf(*scene.place) ||
               (key == kHome && IsSamePlace(cycle.mind.routes.home(), scene.place));
      });
    case v1::Clause::TEST_SEEMS: {
      if (object == nullptr) return false;
      const auto found = object->attributes.find(property.name());
      return found != object->attributes.end() && found->second == ValueOf(property);
    }
    case v1::Clause::TEST_ABOVE:
    case v1::Clause::TEST_BELOW: {
      const std::optional<double> measure = Measure(property.name(), cycle, object);
      const bool above = clause.test() == v1::Clause::TEST_ABOVE;
      return measure && (above ? *measure > property.number() : *measure < property.number());
    }
    case v1::Clause::TEST_BELIEVES:
      return Believes(property, cycle);
    case v1::Clause::TEST_SCRIPT:
      return cycle.script_holds(clause.keys(0), cycle, object);
    default:
      return !Holds(clause.unless(), cycle, object);
  }
}

}  // namespace

bool Holds(const Clauses& condition, const Cycle& cycle, const Thing* object) {
  return std::ranges::all_of(
      condition, [&](const v1::Clause& clause) { return Passes(clause, cycle, object); });
}

}  // namespace umwelt
