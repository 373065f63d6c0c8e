// One brain, with a scene that the test lays out by hand.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "actors/rules/mind/loops/loop_helpers.h"
#include "actors/rules/place/stimuli/opportunity_tracker.h"
#include "actors/rules/rulebook.h"
#include "loadtest/harness/files.h"
#include "services/content/loader.h"

namespace umwelt {

// `yaml` is the rest of a world's one file. Its Places must include "start".
inline std::unique_ptr<World> WorldOf(const std::string& yaml) {
  const TempDir dir;
  const bool has_places = yaml.find("places:") != std::string::npos;
  dir.Put("world.yaml", "format: 1\nplayable: [{kind: human, start: start}]\n" + yaml +
                            (has_places ? "" : "\nplaces: {start: {size: [200, 200]}}\n"));
  LoadedWorld loaded = LoadWorld(dir.path());
  if (!loaded.problems.empty()) throw std::runtime_error(Describe(loaded.problems.front()));
  return std::make_unique<World>(
      std::move(loaded.world), std::map<std::string, ShardId>{{"world", ShardId{1}}}, LoadRulebook);
}

class TestCreature {
 public:
  explicit TestCreature(const std::string& yaml = "", const std::string& kind = "human")
      : world(WorldOf(yaml)),
        contents(world->place("start"), 1),
        opportunities(world->place("start"), contents, now),
        brain(world->kind(kind).has_brain() ? MakeBrain(*world, world->kind(kind), {})
                                            : Brain(*world, world->kind(kind), {})) {
    scene.place = &world->place("start");
    scene.sees = true;
    scene.true_kind = &world->kind(kind);
    auto self = Add(kind);
    self->self = true;
    scene.self = self;
  }

  // Puts something in the Place, so many metres to the east, where it is plainly seen.
  std::shared_ptr<Thing> Add(const std::string& kind, double metres = 0) {
    const Entity& entity = contents.Add(EntityId{++ids_}, world->kind(kind), {}, nullptr);
    auto thing = std::make_shared<Thing>(Thing{.handle = entity.handle,
                                               .kind = entity.kind,
                                               .identity = entity.id,
                                               .impressions = {{&world->medium("light")}},
                                               .motion = Motion::Resting({metres, 0, 0})});
    scene.things.push_back(thing);
    return thing;
  }

  // One cycle, a second after the last.
  const Decision* Think(std::vector<EventPtr> events = {},
                        std::optional<v1::Outcome> outcome = {}) {
    now += std::chrono::seconds(1);
    decided_ = brain.Think({.scene = std::make_shared<Scene>(scene),
                            .opportunities = opportunities.list(),
                            .events = std::move(events),
                            .outcome = outcome},
                           now, random);
    return decided_ ? &*decided_ : nullptr;
  }

  MindState& mind() { return brain.mind(); }
  Stance Toward(const Thing& other) { return mind().relations.Toward(other, mind().age); }

  void Relate(const Thing& other, double intimacy, double attitude) {
    mind().relations.Change(other, mind().age, Millis(0), [&](Stance& stance) {
      stance.intimacy = intimacy;
      stance.attitude = attitude;
    });
  }

  const std::unique_ptr<World> world;
  Time now = TimeOf(1'000'000);
  Containment contents;
  OpportunityTracker opportunities;
  Scene scene;
  Brain brain;
  Random random{1};

 private:
  uint64_t ids_ = 0;
  std::optional<Decision> decided_;
};

}  // namespace umwelt
