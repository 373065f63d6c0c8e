#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

using testing::ElementsAre;

std::vector<std::string> OffersOf(const v1::World& world, const std::string& kind) {
  std::vector<std::string> keys;
  for (const v1::Opportunity& each : ByKey(world.kinds(), kind).offers())
    keys.push_back(each.key());
  return keys;
}

TEST(MindKeys, EachMistakeIsOneProblemThatNamesIt) {
  const std::vector<std::pair<std::string, const char*>> mistakes = {
      {"kinds: {a: {is: human, brain: {left: [gosip]}}}", R"(Did you mean "gossip"?)"},
      {"kinds: {a: {is: human, brain: {left: [{forage: {eats: hay}}]}}}", R"(unknown kind "hay")"},
      {"kinds: {a: {is: human, brain: {left: [{ask: {about: fod}}]}}}", R"(Did you mean "food"?)"},
      {"kinds: {a: {is: human, brain: {left: [{obey: {only: dance}}]}}}", "unknown behaviour"},
      {"kinds: {a: {is: human, brain: {left: [{needs: {lifespan: 1 h}}]}}}", "Add `life: {}`"},
      {"kinds: {a: {is: animal, brain: {left: [breed]}}}", "never grow up"},
      {"kinds: {a: {is: animal, brain: {left: [{needs: {starve: 1 h}}]}}}", "never hungers"},
      {"kinds: {a: {is: human, brain: {left: [rest]}}}", "never tires"},
      {"kinds: {a: {is: human, brain: {left: [ask]}}}", "nothing to ask"},
      {"kinds: {a: {is: human, brain: {left: [{wander: {when: hungy}}]}}}", R"("hungry"?)"},
      {"{information: {n: {type: number}}, kinds: {a: {is: human, brain: {left: [{flee: {topic: "
       "n}}]}}}}",
       "does not name a Place"},
      {"kinds: {a: {is: human, feelings: {human: {angry: 2}}}}", "from -1 to 1"},
      {"kinds: {a: {is: human, feelings: {human: {furious: 1}}}}", "unknown key"},
      {"kinds: {a: {is: human, believes: {food: moon}}}", R"(unknown Place "moon")"},
      {"kinds: {a: {is: human, lies: {food: home}}}", "confusion: predefined"},
      {"kinds: {a: {is: human, voice: {medium: song}}}", "unknown medium"},
      {"kinds: {a: {is: human, rots: 1 h}}", "cannot rot"},
      {"kinds: {a: {is: item, life: {}}}", "is not a creature"},
      {"kinds: {a: {is: animal, life: {carcass: water}}}", "liquid"},
      {"kinds: {a: {offers: {x: {do: tuch}}}}", R"(Did you mean "touch"?)"},
      {"kinds: {a: {offers: {x: {lasts: 1 s}}}}", "nothing to `do`"},
      {"kinds: {a: {offers: {x: {do: give}}}}", "cannot be done to one thing"},
      {"kinds: {a: {offers: {x: {do: gesture}}}}", "needs words"},
      {"places: {p: {offers: {x: {do: touch}}}}", "with no object"},
      {"conditions: {c: {above: {hungr: 1}}}", R"(Did you mean "hunger"?)"},
      {"conditions: {c: {not: c}}", "depends on itself"},
      {"information: {t: {type: word}}", "has no words"},
      {"information: {t: {type: number, statement: It is so}}", "no place for the value"},
      {"information: {t: {type: colour}}", "not one of the choices"},
      {"{information: {t: {type: word, values: [x]}}, kinds: {a: {is: human, believes: {t: y}}}}",
       "not among the values"},
      {"information: {t: {type: deed, verbs: attack}}", "did"},
      {"information: {t: {type: deed, did: stabbed, verbs: stab}}", R"(unknown verb "stab")"},
      {"information: {t: {type: deed, did: hit, verbs: attack, becomes: food}}", "is not a deed"},
      {"information: {t: {type: number, harm: 1}}", "unknown key"},
      {"kinds: {a: {is: human, courage: 2}}", "from 0 to 1"},
      {"kinds: {a: {is: animal, life: {inherits: {sped: 0.1}}}}", R"(Did you mean "speed"?)"},
      {"kinds: {a: {is: human, brain: {left: [{routine: {at: moon}}]}}}", "unknown Place"},
      {"conditions: {c: {hours: [22]}}", "a start and an end"},
      {"interactions: {drop: {attitude: 1}}", "not done to a creature"},
      {"relationships: [{between: human}]", "two sides"}};
  for (const auto& [yaml, words] : mistakes)
    EXPECT_THAT(Described(LoadWith(yaml).problems), ElementsAre(ProblemAt("a.yaml:1", words)))
        << yaml;
}

TEST(MindKeys, AnEcologyThatCannotWorkIsAWarningAndOneThatCanIsNot) {
  const auto warnings = [](const std::string& loops) {
    const LoadedWorld loaded = LoadWith(
        "kinds: {beast: {is: animal, mass: 50 kg, brain: {right: [{needs: {hunger: 1 h, starve: 1 "
        "h}}, " +
            loops + "]}}}",
        R"(
kinds:
  moss: {is: plant}
  fern: {is: plant, life: {bite: 0.5}}
  crumb: {is: item, edible: true, mass: 1 g}
  hare: {is: animal, mass: 4 kg}
  ghost: {is: creature}
places: {den: {population: [beast]}}
)");
    ValidWorld(loaded);
    return Described(loaded.warnings);
  };
  const std::vector<std::pair<std::string, const char*>> faults = {
      {"{forage: {eats: moss}}", R"(eats "moss", which has no `bite`)"},
      {"{forage: {eats: hare}}", "which is no food"},
      {"{forage: {eats: crumb}}", "would need 1000 of"},
      {"wander", "can starve, but never eats"},
      {"{hunt: {prey: hare}}", "never eats what it kills"},
      {"{hunt: {prey: hare}}, {forage: {eats: fern}}", "never eats what that leaves"},
      {"{hunt: {prey: ghost}}, forage", "which cannot die"}};
  for (const auto& [loops, words] : faults)
    EXPECT_THAT(warnings(loops), ElementsAre(ProblemAt("a.yaml:1", words))) << loops;
  EXPECT_THAT(warnings("{forage: {eats: fern}}"), testing::IsEmpty());
  EXPECT_THAT(warnings("{hunt: {prey: hare}}, {forage: {eats: carcass}}"), testing::IsEmpty());
}

TEST(MindKeys, AForagerThatEatsAnythingNeedsSomethingToEat) {
  const auto warnings = [](const std::string& food) {
    return Described(LoadWith(R"(
kinds: {hare: {is: animal, mass: 4 kg, brain: {right: [{needs: {hunger: 1 h, starve: 1 h}}, forage]}}}
places: {den: {population: [hare]}})",
                              "kinds: {" + food + "}")
                         .warnings);
  };
  EXPECT_THAT(warnings("moss: {is: plant}"),
              ElementsAre(testing::HasSubstr(R"("moss" has no `bite`)")));
  EXPECT_THAT(warnings("pebble: {is: item}"),
              ElementsAre(testing::HasSubstr("the world has no food")));
  EXPECT_THAT(warnings("moss: {is: plant, life: {bite: 0.5}}"), testing::IsEmpty());
}

TEST(MindKeys, ConditionsCannotBeMadeHugeByNamingEachOther) {
  std::string yaml = "conditions:\n  c0: hungry\n";
  for (int i = 1; i < 60; ++i) yaml += fmt::format("  c{0}: [c{1}, c{1}]\n", i, i - 1);
  EXPECT_THAT(Described(LoadWith(yaml).problems),
              testing::Contains(testing::HasSubstr("256 parts")));
}

TEST(MindKeys, ConditionsAreNoDeeperThanTheStoreCanReadBack) {
  const auto negate = [](int times) {
    std::string yaml = "conditions:\n  c0: hungry\n";
    for (int i = 1; i <= times; ++i) yaml += fmt::format("  c{}: {{not: c{}}}\n", i, i - 1);
    return LoadWith(
        yaml,
        fmt::format("kinds: {{a: {{is: creature, brain: {{left: [wander: {{when: c{}}}]}}}}}}",
                    times));
  };
  EXPECT_TRUE(v1::World().ParseFromString(ValidWorld(negate(64)).SerializeAsString()));
  EXPECT_THAT(Described(negate(65).problems), ElementsAre(ProblemAt("a.yaml:3", "64 deep")));
}

TEST(MindKeys, OpportunitiesAreImpliedInheritedTunedAndTurnedDown) {
  const v1::World world = ValidWorld(LoadWith(R"(
opportunities:
  pat: {do: gesture, words: pats, lasts: 2 s}
kinds:
  bun: {is: item, edible: true}
  dog: {is: animal, offers: [pat]}
  cur: {is: dog, offers: {pat: {intimacy: 0.5}, mate: none}}
)"));
  EXPECT_THAT(OffersOf(world, "bun"), ElementsAre("eat"));
  EXPECT_THAT(OffersOf(world, "dog"), ElementsAre("pat", "attack", "mate", "talk"));
  EXPECT_THAT(OffersOf(world, "cur"), ElementsAre("pat", "attack", "talk"));
  const v1::Opportunity& pat = ByKey(world.kinds(), "cur").offers(0);
  EXPECT_EQ(pat.intimacy(), 0.5);
  EXPECT_EQ(pat.lasts_ms(), 2000);
}

TEST(MindKeys, ACarcassHasTheBulkOfWhatItWas) {
  const v1::World world = ValidWorld(LoadWith(R"(
kinds:
  ox: {is: animal, shape: quadruped, mass: 600 kg}
  monk: {is: human, life: {}}
)"));
  const v1::Kind& carcass = ByKey(world.kinds(), ByKey(world.kinds(), "ox").life().carcass());
  EXPECT_EQ(carcass.bulk().mass().value(), 600);
  EXPECT_EQ(carcass.bulk().capacity().value(), 0);
  EXPECT_TRUE(carcass.edible());
  EXPECT_FALSE(ByKey(world.kinds(), "carcass/monk").edible());
}

}  // namespace
}  // namespace umwelt
