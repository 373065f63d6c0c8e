#include <algorithm>
#include <memory>
#include <vector>

#include "actors/rules/mind/loops/loop_helpers.h"

namespace umwelt {
namespace {

using enum LoopSetting::Type;

// A hungry creature goes after food in this Place, or else to where it believes there is some.
struct Feed {
  LoopPriority priority;
  bool hunts;
  Keys diet;
  double hungry, trust;
  // The topic under which it remembers where food is. May be null.
  const v1::Topic* topic;
  GoalPursuit pursuit;
  // The last scene that NoteFood examined.
  std::weak_ptr<const Scene> last_scene;

  void operator()(const Cycle& cycle) {
    NoteFood(cycle);
    if (cycle.memory.Number(kHunger).value_or(1) < hungry) return;
    const auto wants = [&](const v1::Opportunity& each, const Thing* thing) {
      return IsFood(each, thing, cycle.mind);
    };
    if (pursuit.Advance(cycle, priority, wants) == GoalPursuit::Progress::kNoGoal)
      GoToBelievedFood(cycle);
  }

  bool IsFood(const v1::Opportunity& opportunity, const Thing* thing, const MindState& mind) const {
    const std::string& verb = opportunity.verb();
    if (thing == nullptr || (hunts ? verb != "attack" : verb != "eat" && verb != "graze"))
      return false;
    if (!diet.empty()) return SeemsAny(*thing, diet);
    // A creature with no diet takes whatever it can get and eat.
    const v1::Kind& own = mind.kind;
    if (!hunts) return verb == "eat" || !IsA(own, "human");
    const v1::Life& life = thing->kind->life();
    return thing->kind != &own && !life.carcass().empty() &&
           thing->kind->bulk().mass().value() < own.bulk().mass().value() &&
           mind.world.kind(life.carcass()).edible();
  }

  // Remembers where food is, hungry or not. In the dark, a creature cannot tell that there is none.
  void NoteFood(const Cycle& cycle) {
    if (topic == nullptr || last_scene.lock() == cycle.input.scene) return;
    last_scene = cycle.input.scene;
    const Scene& scene = cycle.scene();
    const bool found = std::ranges::any_of(scene.things, [&](const ThingPtr& thing) {
      return thing->kind != nullptr && !thing->carried &&
             std::ranges::any_of(thing->kind->offers(), [&](const v1::Opportunity& each) {
               return IsFood(each, thing.get(), cycle.mind) && SeemsAccessible(*thing, scene) &&
                      Holds(each.condition(), cycle, thing.get());
             });
    });
    if (found || scene.sees) NoteTopicHere(cycle, *topic, found);
  }

  // The more a belief is trusted, the higher the weight of the proposal to go there.
  void GoToBelievedFood(const Cycle& cycle) const {
    if (topic == nullptr) return;
    NoteTopicHere(cycle, *topic, false);
    for (const v1::Belief& belief : cycle.mind.beliefs.all()) {
      if (belief.information().name() != topic->key() || belief.trust() < trust ||
          WasRecentlyEmpty(cycle, belief))
        continue;
      const v1::Place* place = PlaceIn(cycle.world(), belief.information());
      if (place == nullptr) continue;
      if (auto step = HeadFor(cycle, {priority.loop, priority.weight * belief.trust()}, *place)) {
        step->motive = "set out for " + place->key() + ", to look for " + topic->key();
        step->cause = belief.entry();
        return cycle.Propose(std::move(*step));
      }
    }
  }
};

std::vector<LoopSetting> FeedSettings(std::string_view diet, double weight) {
  return {{diet, kKinds},
          {"hungry", kChance, 0.5},
          {"topic", kPlaceTopic},
          {"trust", kChance, kEvenTrust},
          {"weight", kNumber, weight}};
}

}  // namespace

LoopSpec ForageLoop() {
  return {"forage", FeedSettings("eats", 4.2), [](const LoopSettings& settings) -> Loop {
            return Feed{settings.priority(),   false,
                        settings.keys("eats"), settings["hungry"],
                        settings["trust"],     settings.place_topic("topic", "food")};
          }};
}

LoopSpec HuntLoop() {
  return {"hunt", FeedSettings("prey", 3), [](const LoopSettings& settings) -> Loop {
            return Feed{settings.priority(),   true,
                        settings.keys("prey"), settings["hungry"],
                        settings["trust"],     settings.place_topic("topic", "")};
          }};
}

}  // namespace umwelt
