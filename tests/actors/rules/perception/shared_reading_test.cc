#include "actors/rules/perception/shared_reading.h"

#include <list>

#include <gtest/gtest.h>

#include "actors/rules/percepts/percept_encoding.h"
#include "actors/rules/perception/perceiver.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "tests/actors/rules/mind/study.h"

namespace umwelt {
namespace {

constexpr const char* kAssemblyHall = R"(
kinds:
  keen: {is: human, senses: {hearing: 30}}
  dull: {is: human, senses: {hearing: 0.05}}
  myopic: {is: human, senses: {sight: 0.02}}
places: {start: {size: [24, 24]}}
)";

// One listener twice over: as it is, and as if there were no crowd and so no precedents.
struct Twins {
  Twins(const World& world, Entity& entity)
      : entity(entity),
        in_crowd(world, *entity.kind, Raw(entity.id), {}),
        alone(world, *entity.kind, Raw(entity.id), {}) {}

  Entity& entity;
  Perceiver in_crowd, alone;
};

std::vector<std::string> Encoded(const News& news) {
  std::vector<std::string> events;
  for (const EventPtr& event : news.events) {
    v1::Event encoded;
    Encode(*event, encoded);
    events.push_back(encoded.DebugString());
  }
  return events;
}

Batch WithoutCrowd(Batch batch) {
  const Panorama& seen = *batch.panorama;
  batch.panorama = std::make_shared<Panorama>(
      Panorama{seen.place, seen.sources, seen.ambient, seen.glare, seen.has_images});
  return batch;
}

void Fidget(Twins& twins, const Entity& other, Site& site, Random& random) {
  const auto& senses = twins.entity.kind->senses();
  const v1::Sense& sense = senses[static_cast<int>(random.Below(senses.size()))];
  const uint64_t whim = random.Below(24);
  if (whim == 0) {
    site.SetMotion(twins.entity,
                   {twins.entity.motion().At(site.now), RandomSpot(site.place, random), site.now,
                    site.now + std::chrono::seconds(3)});
  }
  for (Perceiver* each : {&twins.in_crowd, &twins.alone}) {
    if (whim == 1) each->SetClosed(sense, !each->IsClosed(sense));
    if (whim == 2) each->Focus(&sense, Handle::kNone);
    if (whim == 3) each->Focus(nullptr, other.handle);
    if (whim == 4) each->Learn(other.id, "Pat");
    if (whim > 4 && whim < 12) each->Focus(nullptr, Handle::kNone);
    each->Refresh(site.now);
  }
}

TEST(Precedents, ChangeNothingThatAnyListenerPerceives) {
  const std::unique_ptr<World> world = WorldOf(kAssemblyHall);
  Tenancy tenancy(*world, {ShardId{1}, 1}, {});
  Site site(tenancy, world->place("start"), 1);
  v1::Signal daylight;
  daylight.set_medium("light");
  daylight.set_intensity(1);
  site.scenery.SetAmbient({daylight});
  Random random(2);
  std::list<Twins> crowd;
  std::vector<Entity*> people;
  for (int i = 0; i < 40; ++i) {
    constexpr std::array kKinds = {"human", "human", "human", "keen", "dull", "myopic"};
    people.push_back(&site.Create(world->kind(kKinds[i % kKinds.size()]), nullptr));
    site.Join(crowd.emplace_back(*world, *people.back()).entity);
  }
  const auto anybody = [&] { return people[random.Below(people.size())]; };

  size_t followed = 0;
  for (int round = 0; round < 12; ++round) {
    site.now += std::chrono::seconds(1);
    for (const double intensity : {1.0, 1.0, 1.0, 1.0, 100.0, 0.3, 0.01}) {
      Emit(site, {.verb = "say", .subject = anybody(), .words = "the quick brown fox jumps"},
           kSound, intensity);
    }
    Emit(site, {.verb = "whisper", .subject = anybody(), .target = anybody(), .words = "hush now"},
         kSound, 1, 100);
    site.dispatcher.Beat();
    for (const Effect& effect : std::exchange(site.effects, {}).list) {
      const auto& [to, batch] = std::get<effect::Deliver>(effect);
      Twins& twins = *std::ranges::find(crowd, to, [](Twins& each) { return each.entity.id; });
      const News news = twins.in_crowd.Receive(batch, site.now);
      ASSERT_EQ(Encoded(news), Encoded(twins.alone.Receive(WithoutCrowd(batch), site.now)));
      if (batch.bursts.empty()) continue;
      const Vantage vantage(*world, *twins.entity.kind, twins.in_crowd.disposition(), Handle::kNone,
                            twins.entity.shown, *batch.panorama, site.now);
      followed += std::ranges::count_if(*batch.bursts.back(), [&](const Emission& emission) {
        return emission.precedents.Find(vantage.likeness(), [&](const Precedent& precedent) {
          return std::ranges::count(news.events, precedent.event) > 0;
        });
      });
    }
    for (Twins& twins : crowd) Fidget(twins, *anybody(), site, random);
  }
  EXPECT_GT(followed, 200) << "precedents must be in use, or this shows nothing";
}

}  // namespace
}  // namespace umwelt
