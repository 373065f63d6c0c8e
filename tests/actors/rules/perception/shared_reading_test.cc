#include "actors/rules/perception/shared_reading.h"

#include <list>

#include <gtest/gtest.h>

#include "actors/rules/perception/perceiver.h"
#include "actors/rules/percepts/percept_encoding.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "tests/actors/rules/mind/test_creature.h"

namespace umwelt {
namespace {

constexpr const char* kAssemblyHall = R"(
kinds:
  keen: {is: human, senses: {hearing: 30}}
  dull: {is: human, senses: {hearing: 0.05}}
  myopic: {is: human, senses: {sight: 0.02}}
  distracted: {is: human, scene_limit: 5}
places: {start: {size: [24, 24]}}
)";

// Two copies of one listener: a normal one, and one that shares no readings.
struct Twins {
  Twins(const World& world, Entity& entity)
      : entity(entity),
        in_crowd(world, *entity.kind, Raw(entity.id), {}),
        alone(world, *entity.kind, Raw(entity.id), {}) {}

  Entity& entity;
  Perceiver in_crowd, alone;
};

std::vector<std::string> Encoded(const SceneChanges& changes) {
  std::vector<std::string> events;
  for (const EventPtr& event : changes.events) {
    v1::Event encoded;
    PerceptEncoder(event->time).Encode(*event, encoded);
    events.push_back(encoded.DebugString());
  }
  return events;
}

// A copy of an emission has none of its cached readings.
StimulusBatch Unshared(const World& world, StimulusBatch batch) {
  for (auto& burst : batch.bursts) burst = std::make_shared<const Burst>(world, burst->emissions());
  return batch;
}

void Fidget(Twins& twins, const Entity& other, PlaceContext& place, Random& random) {
  const auto& senses = twins.entity.kind->senses();
  const v1::Sense& sense = senses[static_cast<int>(random.Below(senses.size()))];
  const uint64_t roll = random.Below(24);
  if (roll == 0) {
    place.SetMotion(twins.entity,
                    {twins.entity.motion().At(place.now()), RandomSpot(place.definition(), random),
                     place.now(), place.now() + std::chrono::seconds(3)});
  }
  for (Perceiver* each : {&twins.in_crowd, &twins.alone}) {
    if (roll == 1) each->SetClosed(sense, !each->IsClosed(sense));
    if (roll == 2) each->Focus(&sense, Handle::kNone);
    if (roll == 3) each->Focus(nullptr, other.handle);
    if (roll == 4) each->RememberName(other.id, "Pat");
    if (roll > 4 && roll < 12) each->Focus(nullptr, Handle::kNone);
    while (each->stale()) each->Refresh(place.now());
  }
}

class NoHooks : public PlaceHooks {
  void OnExpiryChanged(const Entity& /*entity*/) override {}
  void OnWalkResumed(const Entity& /*entity*/) override {}
  void OnEntered(Entity& /*entity*/) override {}
  void OnParking(Entity& /*character*/) override {}
  bool ListensFor(std::string_view /*verb*/) const override { return false; }
  void OnAction(const v1::Stimulus& /*stimulus*/, Entity* /*origin*/) override {}
};

TEST(SharedReadings, ChangeNothingThatAnyListenerPerceives) {
  const std::unique_ptr<World> world = WorldOf(kAssemblyHall);
  ShardLease shard_lease(*world, {ShardId{1}, 1}, {});
  NoHooks hooks;
  PlaceContext place(shard_lease, world->place("start"), 1, hooks);
  v1::Signal daylight;
  daylight.set_medium("light");
  daylight.set_intensity(1);
  place.lasting().SetAmbient({daylight});
  Random random(2);
  std::list<Twins> crowd;
  std::vector<Entity*> people;
  for (int i = 0; i < 54; ++i) {
    constexpr std::array kKinds = {"human", "human",  "human",      "keen",
                                   "dull",  "myopic", "distracted", "distracted"};
    people.push_back(&place.Create(world->kind(kKinds[i % kKinds.size()]), nullptr));
    place.Join(crowd.emplace_back(*world, *people.back()).entity);
  }
  const auto anybody = [&] { return people[random.Below(people.size())]; };

  size_t followed = 0;
  for (int round = 0; round < 12; ++round) {
    place.BeginTurn(place.now() + std::chrono::seconds(1));
    for (const double intensity : {1.0, 1.0, 1.0, 1.0, 100.0, 0.3, 0.01}) {
      Emit(place, {.verb = "say", .subject = anybody(), .words = "the quick brown fox jumps"},
           kSound, intensity);
    }
    Emit(place, {.verb = "whisper", .subject = anybody(), .target = anybody(), .words = "hush now"},
         kSound, 1, 100);
    place.dispatcher().Beat();
    for (const Effect& effect : place.TakeEffects().list) {
      const auto& [to, batch] = std::get<effect::Deliver>(effect);
      Twins& twins = *std::ranges::find(crowd, to, [](Twins& each) { return each.entity.id; });
      const SceneChanges changes = twins.in_crowd.Receive(batch, place.now());
      ASSERT_EQ(Encoded(changes),
                Encoded(twins.alone.Receive(Unshared(*world, batch), place.now())));
      if (batch.bursts.empty()) continue;
      const SenseModel& sense_model = twins.in_crowd.sense_model();
      followed +=
          std::ranges::count_if(batch.bursts.back()->emissions(), [&](const Emission& emission) {
            return emission.shared_readings.Find(
                sense_model.share_key(), [&](const SharedReading& shared) {
                  return std::ranges::count(changes.events, shared.event) > 0;
                });
          });
    }
    for (Twins& twins : crowd) Fidget(twins, *anybody(), place, random);
  }
  EXPECT_GT(followed, 200) << "shared readings must be in use, or this shows nothing";
}

}  // namespace
}  // namespace umwelt
