#include "actors/rules/mind/condition.h"

#include <optional>

#include "actors/rules/core/find.h"

namespace umwelt {
namespace {

// Nothing if the creature cannot tell.
std::optional<double> Measure(std::string_view name, const Cycle& cycle, const Thing* object) {
  if (name == "hunger") return cycle.memory.Number(kHunger).value_or(0);
  if (name == "fatigue") return cycle.memory.Number(kFatigue).value_or(0);
  if (name == "growth") return cycle.scene().growth;
  if (const auto emotion = FindEmotion(name)) return cycle.mind.Mood()[*emotion];
  if (name.starts_with(kMemoryPrefix))
    return cycle.memory.Number(name.substr(kMemoryPrefix.size()));
  if (name.starts_with(kOwnPrefix)) {
    name.remove_prefix(kOwnPrefix.size());
    const v1::Property* own = FindBy(cycle.mind.kind.properties(), name, &v1::Property::name);
    return own != nullptr && own->has_number() ? std::optional(own->number()) : std::nullopt;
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
        return key == scene.place->key() ||
               (key == kHome && cycle.mind.routes.home() == scene.place);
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
    case v1::Clause::TEST_BELIEVES: {
      const v1::Belief* belief = cycle.mind.beliefs.Best(property.name());
      return belief != nullptr && belief->trust() >= kEvenTrust &&
             ValueOf(belief->information()) == ValueOf(property);
    }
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
