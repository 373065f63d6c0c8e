#include "services/content/loader.h"

#include <filesystem>
#include <string>

#include <gmock/gmock.h>

#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Loader, LoadsTheSampleWorld) {
  const v1::World world = ValidWorld(LoadWorld(SourcePath("deploy/worlds/sample")));
  EXPECT_EQ(world.name(), "Hollowmere");
  EXPECT_EQ(ByKey(world.places(), world.playable(0).start()).region(), "village");
}

TEST(Loader, FillsInDefaults) {
  const v1::World world = ValidWorld(LoadWith("places: {wood-edge: }"));
  EXPECT_EQ(world.settings().ShortDebugString(),
            "beat_ms: 1000 reach: 10 perception_floor: 0.001 attention: 0.1 day_ms: 7200000 "
            "daylight: 100 twilight: 1 moonlight: 0.1 indoor_light: 1 exit_gain: 0.05 "
            "door_gain: 0.005 relay_floor: 0.1 doorway: 1.8 draught: 0.00025 heavy: 0.25 "
            "minds { drift_ms: 1800000 mood_ms: 120000 recovery_ms: 300000 wear: 0.5 "
            "contagion: 0.5 flat: 0.2 }");
  EXPECT_EQ(ByKey(world.places(), "wood-edge").ShortDebugString(),
            R"(key: "wood-edge" region: "a" name: "Wood Edge" extent { x: 7 y: 7 z: 3 } )"
            "bulk { role: ROLE_PLACE capacity { value: 147 } max_weight { value: inf } "
            "max_depth { value: inf } }");
  EXPECT_EQ(world.media_size(), 16);
  EXPECT_TRUE(ByKey(world.media(), "touch").contact());
}

TEST(Loader, CountsOnlyTheBuildersOwnKinds) {
  const v1::CheckReport report = MakeCheckReport(LoadWith(R"(
kinds: {rat: {is: creature}, stone: , human: {is: creature}}
doors: {hatch: }
places:
  cellar: {exits: {u: {to: home, door: hatch}}, population: [{kind: rat, count: 3}, stone]}
)"));
  EXPECT_EQ(report.ShortDebugString(), "places: 2 exits: 1 kinds: 2 creatures: 3 regions: 2");
}

TEST(Loader, GivesTheSameWorldWhateverTheOrderOfDefinitions) {
  EXPECT_EQ(ValidWorld(LoadWith("kinds: {a: {is: b}, b: }", "kinds: {c: }")).DebugString(),
            ValidWorld(LoadWith("kinds: {c: }", "kinds: {b: , a: {is: b}}")).DebugString());
}

TEST(Loader, FindsFilesAtAnyDepthButNotHiddenOnes) {
  const TempDir folder;
  folder.Put("my world/world.yaml", kSmallestWorld);
  folder.Put("my world/far/off/isle.YML", "places: {beach: }");
  folder.Put("my world/.backup/isle.yaml", "places: {beach: }");
  folder.Put("my world/notes.txt", "\t[");
  std::filesystem::create_directory_symlink(folder / "my world", folder / "my world/far/again");
  EXPECT_EQ(ByKey(ValidWorld(LoadWorld(folder / "my world")).places(), "beach").region(), "isle");
}

TEST(Loader, LetsFilesShareARegion) {
  const v1::World world = ValidWorld(LoadWith("region: isle\nplaces: {cove: }",
                                              "region: {key: isle, name: Skye}\nplaces: {crag: }"));
  EXPECT_EQ(ByKey(world.regions(), ByKey(world.places(), "cove").region()).name(), "Skye");
}

TEST(Loader, ReadsUnits) {
  const v1::World world = ValidWorld(LoadWith(R"(
kinds: {cart: {speed: 36 km/h}}
places:
  yard:
    size: [10 ft, 250cm, 010]
    population: [{kind: cart, respawn: 1.5 h}]
)"));
  EXPECT_DOUBLE_EQ(ByKey(world.kinds(), "cart").speed(), 10);
  EXPECT_EQ(ByKey(world.places(), "yard").extent().ShortDebugString(), "x: 3.048 y: 2.5 z: 10");
  EXPECT_EQ(ByKey(world.places(), "yard").population(0).respawn_ms(), 5'400'000);
}

TEST(Loader, RetunesAndAddsMedia) {
  const v1::World world = ValidWorld(LoadWith("media: {smell: {near: 5 m}, gossip: {falloff: 0}}"));
  EXPECT_EQ(ByKey(world.media(), "smell").ShortDebugString(), R"(key: "smell" near: 5 falloff: 1)");
  EXPECT_EQ(ByKey(world.media(), "gossip").ShortDebugString(), R"(key: "gossip" near: 10)");
}

TEST(Kinds, LetLaterParentsAndThenTheChildWin) {
  const v1::World world = ValidWorld(LoadWith(R"(
kinds:
  cat: {is: creature, speed: 3, posture: sitting, adjectives: [tabby], influences: [fed]}
  bird: {is: creature, posture: perching, senses: {sight: 5, smell: none}}
  griffin: {is: [cat, bird], adjectives: [golden], influences: [proud, fed]}
influences: {fed: , proud: }
)"));
  const v1::Kind& griffin = ByKey(world.kinds(), "griffin");
  EXPECT_THAT(griffin.lineage(), ElementsAre("bird", "cat", "creature"));
  EXPECT_EQ(griffin.speed(), 3) << "the bird only inherits its speed";
  EXPECT_EQ(griffin.posture(), "perching");
  EXPECT_THAT(griffin.adjectives(), ElementsAre("golden"));
  EXPECT_THAT(griffin.influences(), ElementsAre("fed", "proud"));
  EXPECT_EQ(griffin.senses_size(), 4);
  EXPECT_EQ(
      griffin.senses(0).ShortDebugString(),
      R"(name: "sight" medium: "light" power: 5 dazzle_control: 1 memory_ms: 60000 skill: 1)");
}

TEST(Kinds, InheritANounOnlyIfItWasWritten) {
  const v1::World world = ValidWorld(LoadWith(R"(
kinds:
  wolf: {plural: wolves}
  dire_wolf-cub: {is: wolf}
  blade: {noun: knife, plural: knives}
  dagger: {is: blade}
  sword: {is: blade, noun: sword}
)"));
  const auto nouns = [&](const std::string& key) {
    return ByKey(world.kinds(), key).noun() + "|" + ByKey(world.kinds(), key).plural();
  };
  EXPECT_EQ(nouns("wolf"), "wolf|wolves");
  EXPECT_EQ(nouns("dire_wolf-cub"), "dire wolf cub|");
  EXPECT_EQ(nouns("dagger"), "knife|knives");
  EXPECT_EQ(nouns("sword"), "sword|");
}

TEST(Kinds, MergeWhatTheyShow) {
  const v1::World world = ValidWorld(LoadWith(R"(
kinds:
  lamp:
    properties: {colour: red, heat: 2, serial: "7"}
    shows: {light: {intensity: 4, colour: 2, kind: 1}, infrared: {heat: 1}}
  dim-lamp: {is: lamp, properties: {heat: 1}, shows: {light: {kind: none}, infrared: none}}
)"));
  const v1::Kind& lamp = ByKey(world.kinds(), "dim-lamp");
  EXPECT_EQ(lamp.properties(1).number(), 1);
  EXPECT_EQ(lamp.properties(2).text(), "7");
  EXPECT_EQ(lamp.shows(0).ShortDebugString(),
            R"(medium: "light" intensity: 4 entries { property: "colour" intensity: 2 } )"
            R"(entries { property: "kind" })");
  EXPECT_EQ(lamp.shows(1).ShortDebugString(), R"(medium: "infrared" intensity: 0)");
}

TEST(Kinds, TakeABrainFromAMixinAndCanLoseIt) {
  const v1::World world = ValidWorld(LoadWith(R"(
kinds:
  restless: {brain: {right: [{wander: {every: 2 min}}], both: [wander]}}
  dog: {is: [creature, restless]}
  old-dog: {is: dog, brain: none}
)"));
  EXPECT_EQ(ByKey(world.kinds(), "dog").brain().ShortDebugString(),
            R"(left { name: "wander" } right { name: "wander" } )"
            R"(right { name: "wander" settings { name: "every" number: 120 } })");
  EXPECT_FALSE(ByKey(world.kinds(), "old-dog").has_brain());
}

TEST(Places, GivePlacementsStableIds) {
  const v1::World world = ValidWorld(LoadWith(R"(
kinds: {coin: {is: item}, purse: {container: true, contents: [coin]}}
places:
  vault:
    population:
      - coin
      - {kind: coin, id: lucky}
      - {kind: purse, contents: [coin]}
      - {kind: coin, id: spare, count: 2}
      - coin
)"));
  EXPECT_THAT(IdsOf(ByKey(world.places(), "vault").population()),
              ElementsAre("coin#1", "lucky", "purse#1", "purse#1/coin#1", "purse#1/coin#2",
                          "spare#1", "spare#2", "coin#2"));
}

TEST(Places, GiveAKitTheKindsOwnContentsToo) {
  const TempDir folder;
  folder.Put("world.yaml", R"(
format: 1
playable: [{kind: smith, start: forge, kit: [nail]}]
kinds: {nail: {is: item}, hammer: {is: item}, smith: {is: human, contents: [hammer]}}
places: {forge: }
)");
  EXPECT_THAT(IdsOf(ValidWorld(LoadWorld(folder.path())).playable(0).kit()),
              ElementsAre("hammer#1", "nail#1"));
}

TEST(Places, ShareADoor) {
  const v1::World world = ValidWorld(LoadWith(R"(
kinds: {pin: }
doors: {gate: {key: pin}}
places:
  yard: {exits: {NE: {to: barn, door: gate}, round: yard}}
  barn:
    exits: {sw: {to: yard, door: gate}}
    details:
      Hay, dry grass: >
        It is
        dry.
)"));
  EXPECT_EQ(world.doors(0).ShortDebugString(), R"(key: "gate" kind: "door/gate" owner: "barn")");
  v1::Kind gate = ByKey(world.kinds(), "door/gate");
  gate.clear_bulk();
  EXPECT_EQ(
      gate.ShortDebugString(),
      R"(key: "door/gate" lineage: "door" noun: "door" closure: CLOSURE_CLOSED lock_key: "pin")");
  EXPECT_EQ(ByKey(world.places(), "yard").exits(0).direction(), "northeast");
  EXPECT_EQ(ByKey(world.places(), "barn").details(0).ShortDebugString(),
            R"(keywords: "hay" keywords: "dry grass" description: "It is dry.")");
}

TEST(Yaml, AllowsAliasesMarkersAndLongQuotes) {
  const v1::World world = ValidWorld(LoadWith(R"(---
kinds:
  a: &thing {description: 'It''s
      written: here'}
  b: *thing
places: {nook: {size: [2,5]}}
---
)"));
  EXPECT_EQ(ByKey(world.kinds(), "b").description(), "It's written: here");
  EXPECT_EQ(ByKey(world.places(), "nook").extent().y(), 5);
  EXPECT_THAT(LoadWith("# Nothing yet.\n").problems, IsEmpty());
}

}  // namespace
}  // namespace umwelt
