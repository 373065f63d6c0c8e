#include <gmock/gmock.h>

#include "services/content/explain.h"
#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

v1::Bulk BulkOfKind(std::string_view yaml, const std::string& key) {
  return ByKey(ValidWorld(LoadWith(yaml)).kinds(), key).bulk();
}

std::vector<std::string> BulkProblems(std::string_view yaml) {
  return Described(LoadWith(yaml).problems);
}

TEST(BulkKeys, AMaterialAndOneMeasureAreEnough) {
  const v1::World world =
      ValidWorld(LoadWith("kinds: {box: {container: true, material: wood, longest: 0.5}}"));
  EXPECT_EQ(Describe(*ExplainKind(world, "box")), R"(box
  material       wood              entered
  density        0.7 x water       entered
  mass           8.75 kg           estimated
  shape          cube              estimated
  longest        0.5 m             entered
  min volume     0.0125 m3         estimated
  actual volume  0.125 m3          estimated
  frontal area   0.25 m2           estimated
  flexible       no                estimated
  capacity       0.1125 m3         estimated
  max weight     175 kg            estimated
  max depth      0.5 m             estimated
  entrance       0.25 m2           estimated
  tight          no                estimated
  protrusion     0 m               estimated
  snug           0 %               estimated
  relative size  100 %             estimated
)");
  EXPECT_THAT(std::string(ExplainKind(world, "bxo").status().message()),
              HasSubstr("no kind \"bxo\""));
}

TEST(BulkKeys, TakeUnitsAndAWorldsOwnMaterials) {
  const v1::Bulk rod = BulkOfKind(
      "materials: {mithril: 2}\nkinds: {rod: {material: mithril, mass: 3 lb, longest: 2 ft}}",
      "rod");
  EXPECT_DOUBLE_EQ(rod.mass().value(), 1.36077711);
  EXPECT_DOUBLE_EQ(rod.longest().value(), 0.6096);
  EXPECT_EQ(rod.density().value(), 2);
  const v1::Bulk tub =
      BulkOfKind("materials: {wood: {tight: true}}\nkinds: {tub: {container: true}}", "tub");
  EXPECT_TRUE(tub.tight().value());
  EXPECT_EQ(tub.density().value(), 0.7);
}

TEST(BulkKeys, AreInheritedAndEstimatesYieldToWhatIsEntered) {
  constexpr std::string_view kKinds = R"(
kinds:
  block: {material: iron, mass: 7.8}
  long-block: {is: block, mass: none, longest: 0.2}
  guessed: {estimates: {material: iron, mass: 7.8}}
  measured: {is: guessed, longest: 0.2}
)";
  EXPECT_NEAR(BulkOfKind(kKinds, "long-block").mass().value(), 62.4, 1e-9);
  EXPECT_EQ(BulkOfKind(kKinds, "guessed").mass().ShortDebugString(), "value: 7.8");
  EXPECT_NEAR(BulkOfKind(kKinds, "measured").mass().value(), 62.4, 1e-9);
}

TEST(BulkKeys, AWorldMayHaveItsOwnWater) {
  const LoadedWorld loaded = LoadWith("kinds: {water: {material: water, adjectives: [holy]}}");
  EXPECT_EQ(ByKey(ValidWorld(loaded).kinds(), "water").adjectives(0), "holy");
  EXPECT_EQ(MakeCheckReport(loaded).kinds(), 1);
}

TEST(BulkKeys, AnExitIsAsWideAsItOrItsDoorAllows) {
  const v1::World world = ValidWorld(LoadWith(R"(
doors: {plain: , gate: {entrance: [3 m, 2 m]}, arch: }
places:
  yard:
    exits:
      north: home
      east: {to: home, door: plain}
      south: {to: home, door: gate, entrance: 9}
      west: {to: home, door: arch, entrance: 9}
)"));
  std::vector<double> areas;
  for (const v1::Exit& exit : ByKey(world.places(), "yard").exits())
    areas.push_back(exit.entrance());
  EXPECT_THAT(areas, ElementsAre(std::numeric_limits<double>::infinity(), 1.8, 6, 9));
}

TEST(BulkProblems, ImpossibleValuesHaveTheirLines) {
  EXPECT_THAT(
      BulkProblems(R"(materials: {void: {density: 0}, fog: {phase: gas}}
kinds:
  a: {density: 0}
  b: {mass: -1 kg}
  c: {mass: 3 ft}
  d: {material: irn}
  e: {material: iron, mass: 1 t, longest: 10 cm}
  f: {is: creature, shape: cube}
  g: {material: water, longest: 1 m}
  h: {max_weight: 5 kg}
  i: {container: true, longest: 1 m, max_depth: 2 m}
  j: {container: true, seat: true}
  k: {material: iron, mass: 1 kg, volume: 1 l}
  l: {container: true, longest: 1 m, capacity: 2 m3}
)"),
      ElementsAre(ProblemAt("a.yaml:1", "\"density\" is missing"),
                  ProblemAt("a.yaml:1", "out of range"), ProblemAt("a.yaml:3", "out of range"),
                  ProblemAt("a.yaml:4", "out of range"), ProblemAt("a.yaml:5", "no unit that fits"),
                  ProblemAt("a.yaml:6", "Did you mean \"iron\""),
                  ProblemAt("a.yaml:7", "more matter"), ProblemAt("a.yaml:8", "that of a body"),
                  ProblemAt("a.yaml:9", "no `longest`"), ProblemAt("a.yaml:10", "holds nothing"),
                  ProblemAt("a.yaml:11", "deeper than it is long"),
                  ProblemAt("a.yaml:12", "cannot be a seat"), ProblemAt("a.yaml:13", "contradict"),
                  ProblemAt("a.yaml:14", "more capacity")));
}

TEST(BulkProblems, WhatIsPlacedMustFit) {
  EXPECT_THAT(
      BulkProblems(R"(kinds:
  anvil: {is: item, material: iron, mass: 50 kg}
  box: {container: true, longest: 30 cm, max_weight: 1 t}
  jug: {container: true, material: clay, capacity: 1 l}
  porter: {is: human, contents: [anvil]}
places:
  shed:
    max_weight: 1 t
    population:
      - {kind: box, contents: [{kind: anvil, count: 4}]}
      - {kind: box, contents: [water]}
      - {kind: jug, contents: [{kind: water, amount: 2 l}]}
      - {kind: jug, contents: [{kind: water, amount: 1 ml}, {kind: water, amount: 1 ml}]}
      - {kind: anvil, amount: 1 l}
      - {kind: anvil, count: 30}
)"),
      ElementsAre(ProblemAt("a.yaml:5", "\"anvil\" does not fit in \"porter\": it weighs 50 kg"),
                  ProblemAt("a.yaml:10", "capacity"), ProblemAt("a.yaml:11", "tight"),
                  ProblemAt("a.yaml:12", "it needs 0.002 m3"),
                  ProblemAt("a.yaml:13", "liquid or gas"), ProblemAt("a.yaml:14", "no `amount`"),
                  ProblemAt("a.yaml:15", "does not fit in \"shed\"")));
}

TEST(BulkProblems, SoMustAKitAndThePlayerWhoStartsWithIt) {
  const TempDir folder;
  folder.Put("world.yaml", R"(format: 1
kinds: {anvil: {is: item, material: iron, mass: 50 kg}, titan: {is: human, longest: 30 m}}
places: {home: }
playable:
  - {kind: human, start: home, kit: [anvil]}
  - {kind: titan, start: home}
)");
  EXPECT_THAT(Described(LoadWorld(folder.path()).problems),
              ElementsAre(ProblemAt("world.yaml:5", "does not fit in \"human\""),
                          ProblemAt("world.yaml:6", "does not fit in \"home\"")));
}

TEST(BulkKeys, NoAreaExceedsTheSquareOfTheLongest) {
  EXPECT_THAT(Described(LoadWith("kinds:\n  a: {container: true, longest: 10 cm, entrance: 5 m2}\n"
                                 "  b: {longest: 10 cm, frontal_area: 9 m2}\n")
                            .problems),
              ElementsAre(ProblemAt("a.yaml:2", "an opening wider than itself"),
                          ProblemAt("a.yaml:3", "wider than it is long")));
}

}  // namespace
}  // namespace umwelt
