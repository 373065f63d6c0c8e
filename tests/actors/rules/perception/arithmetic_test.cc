#include <set>

#include <gtest/gtest.h>

#include "actors/rules/perception/attribute_reader.h"
#include "actors/rules/perception/sense_model.h"
#include "actors/rules/perception/sensory_memory.h"
#include "actors/rules/rulebook.h"
#include "actors/rules/stimuli/light.h"

namespace umwelt {
namespace {

using std::chrono::seconds;

TEST(Strength, EachPowerOfTenHasAWord) {
  for (const auto& [intensity, word] : {std::pair(0.0009, "exceptionally weak"),
                                        {0.001, "very weak"},
                                        {0.01, "weak"},
                                        {0.1, "low"},
                                        {1, "medium"},
                                        {10, "high"},
                                        {100, "strong"},
                                        {1000, "very strong"},
                                        {1001, "exceptionally strong"}}) {
    EXPECT_EQ(StrengthWord(StrengthOf(intensity)), word) << intensity;
  }
}

TEST(Distance, CountsOnlyBeyondTheNearRange) {
  v1::Medium medium;
  medium.set_near(10);
  medium.set_falloff(2);
  EXPECT_EQ(Falloff(medium, 10), 1);
  EXPECT_DOUBLE_EQ(Falloff(medium, 20), 0.25);
  medium.set_falloff(1);
  EXPECT_DOUBLE_EQ(Falloff(medium, 20), 0.5);
}

TEST(Focus, GrowsWithConcentrationSkillAndClosedSenses) {
  EXPECT_EQ(FocusGain(1, 1, 0), 4);
  EXPECT_EQ(FocusGain(2, 1, 0), 7);
  EXPECT_EQ(FocusGain(1, 10, 0), 31);
  EXPECT_EQ(FocusGain(1, 1, 2), 7);
  EXPECT_EQ(FocusLoss(1), 0.5);
}

TEST(Light, ColoursMixAsPaints) {
  Lighting light;
  light.Add(1, PaintOf(""));
  EXPECT_EQ(light.Sum().Tint("silver"), "silver");
  light.Add(3, PaintOf("blue"));
  EXPECT_EQ(light.Sum().Tint("white"), "blue");
  EXPECT_EQ(light.Sum().Tint("red"), "purple");
  EXPECT_EQ(light.Sum().Tint("black"), "black");
  light.Add(2, PaintOf("yellow"));
  EXPECT_EQ(light.Sum().Tint("white"), "green");
  light.Add(100, PaintOf(""));
  EXPECT_EQ(light.Sum().Tint("white"), "white");
  EXPECT_EQ(light.Sum().intensity, 100);
}

class Readings : public testing::Test {
 protected:
  static v1::World Content() {
    v1::World content;
    v1::Confusion& fruit = *content.add_confusions();
    fruit.set_property("fruit");
    for (const char* value : {"apple", "pear", "quince"}) fruit.add_values(value);
    return content;
  }

  // What each of many observers reads from an attribute whose intensity is 5.
  std::multiset<std::optional<Value>> Poll(const Value& truth, double reception) const {
    v1::Attribute attribute;
    *attribute.mutable_property() = MakeProperty("fruit", truth);
    attribute.set_intensity(5);
    std::multiset<std::optional<Value>> readings;
    for (uint64_t observer = 0; observer < kObservers; ++observer) {
      const AttributeReader reader(world, observer, nobody);
      const std::optional<Value> read = reader.Read(attribute, {nullptr, reception, 7});
      EXPECT_EQ(read, reader.Read(attribute, {nullptr, reception, 7})) << "an error is stable";
      readings.insert(read);
    }
    return readings;
  }

  static constexpr size_t kObservers = 1000;
  const World world{Content(), {}, LoadRulebook};
  const v1::Disposition nobody;
};

TEST_F(Readings, AreExactThenUnknownThenSometimesWrong) {
  EXPECT_EQ(Poll("apple", 0.2).count("apple"), kObservers);
  EXPECT_EQ(Poll("apple", 0.19).count(std::nullopt), kObservers);
  const auto far_below = Poll("apple", 0.01);
  EXPECT_GT(far_below.count("pear"), 100);
  EXPECT_GT(far_below.count("quince"), 100);
  EXPECT_EQ(far_below.count("pear") + far_below.count("quince") + far_below.count(std::nullopt),
            kObservers);
  EXPECT_EQ(Poll("turnip", 0.01).count(std::nullopt), kObservers) << "nothing is like it";
}

TEST_F(Readings, OfANumberAreCentredOnTheTruthAndWidenAsReceptionFalls) {
  for (const auto& [reception, error] : {std::pair(0.2, 0.0), {0.02, 60.0}, {0.002, 120.0}}) {
    const auto readings = Poll(200.0, reception);
    double sum = 0;
    for (const auto& reading : readings) sum += *NumberOf(*reading);
    EXPECT_NEAR(sum / kObservers, 200, 6);
    EXPECT_EQ(NumberOf(**readings.begin()), 200 - error);
    EXPECT_EQ(NumberOf(**readings.rbegin()), 200 + error);
  }
}

TEST(SensoryMemories, KeepTheRecentAndTheOftenConsultedUntilTheyExpire) {
  v1::Sense smell;
  smell.set_memory_ms(60'000);
  v1::Sense hearing = smell;
  SensoryMemory memory;
  const auto enter = [&](const v1::Sense& sense, uint64_t id, int second) {
    memory.Add(sense, id,
               std::make_shared<Sensation>(Sensation{.impression = {.what = std::to_string(id)}}),
               Time(seconds(second)));
  };
  const auto held = [&](int second) {
    std::set<std::string> ids;
    for (const auto& each : memory.Held(&smell, Time(seconds(second))))
      ids.insert(std::get<SensationPtr>(each)->impression.what);
    return ids;
  };
  enter(smell, 1, 0);
  memory.Consult(&smell, Time());
  enter(hearing, 1000, 0);
  for (uint64_t id = 2; id <= 100; ++id) enter(smell, id, 1);

  EXPECT_EQ(held(1).size(), SensoryMemory::kCapacity);
  EXPECT_TRUE(held(1).contains("1") && held(1).contains("100"));
  EXPECT_FALSE(held(1).contains("2"));
  EXPECT_EQ(memory.Held(&hearing, Time(seconds(1))).size(), 1) << "each sense has its own room";
  for (int i = 0; i < 100; ++i) memory.Consult(&smell, Time(seconds(2)));
  EXPECT_TRUE(held(241).empty()) << "everything expires";
}

TEST(SensoryMemories, HoldTheLatestEventsInOrderHoweverOftenTheyWrapAndArePruned) {
  v1::Sense hearing;
  hearing.set_memory_ms(10'000);
  SensoryMemory memory;
  Random random(7);
  std::vector<Time> heard;
  Time now;
  for (uint64_t id = 0; id < 2000; ++id) {
    now += Millis(random.Chance(0.02) ? 6000 : random.Below(300));
    memory.Add(hearing, id, std::make_shared<Event>(Event{.time = now}), now);
    heard.push_back(now);
    if (random.Chance(0.3)) memory.Prune(now);

    std::erase_if(heard, [&](Time time) { return now - time >= seconds(10); });
    if (heard.size() > SensoryMemory::kCapacity) heard.erase(heard.begin());
    std::vector<Time> held;
    for (const auto& each : memory.Held(&hearing, now))
      held.push_back(std::get<EventPtr>(each)->time);
    ASSERT_EQ(held, heard) << id;
  }
}

}  // namespace
}  // namespace umwelt
