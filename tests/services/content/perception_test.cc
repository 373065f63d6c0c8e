#include <gmock/gmock.h>

#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

TEST(PerceptionKeys, GainsAreANumberAMediumOrBoth) {
  const v1::World world = ValidWorld(LoadWith(
      "kinds: {phone: {relays: {light: 0.5, sound: electric, electric: {as: sound, gain: 2}}}}"));
  std::vector<std::string> gains;
  for (const v1::Gain& gain : ByKey(world.kinds(), "phone").relays())
    gains.push_back(gain.ShortDebugString());
  EXPECT_THAT(gains, testing::ElementsAre(R"(medium: "light" as: "light" gain: 0.5)",
                                          R"(medium: "sound" as: "electric" gain: 1)",
                                          R"(medium: "electric" as: "sound" gain: 2)"));
}

TEST(PerceptionKeys, MistakesAreReportedWithTheirLine) {
  constexpr const char* kStone = "kinds: {stone: {relays: {sound: 1}}, rock: {}}\n";
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"places: {hut: {population: [{kind: stone, channel: a}]}}",
            "nothing else is on the channel"},
           {"places: {hut: {population: [{kind: rock, channel: a, count: 2}]}}", "relays nothing"},
           {"places: {hut: {population: [{kind: stone, channel: a, count: 17}]}}",
            "more than 16 parts"},
           {"places: {hut: {population: [{kind: stone, channel: a, count: 2, respawn: 1 s}]}}",
            "only one of it"},
           {"places: {hut: {population: [{kind: rock, worn: true}]}}", "not by a creature"},
           {"places: {hut: {ambient: [{medium: smel}]}}", R"(Did you mean "smell")"},
           {"places: {hut: {ambient: [{medium: light, colour: puce}]}}", "puce"},
           {"influences: {odd: {seems: roc}}", R"(Did you mean "rock")"},
           {"doors: {gate: {lens: {light: 2}}}", "cannot be worn"},
           {"doors: {gate: {use: {}}}", "does nothing"},
           {"doors: {gate: {use: {emit: {medium: smell, lasts: 1 s}}}}",
            "comes from all around"}}) {
    EXPECT_THAT(Described(LoadWith(kStone + text).problems),
                testing::Contains(ProblemAt("a.yaml:2", words)))
        << text;
  }
}

}  // namespace
}  // namespace umwelt
