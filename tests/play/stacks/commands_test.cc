// Stacks under the built-in verbs.
#include <fstream>
#include <map>
#include <numeric>

#include "services/content/loader.h"
#include "tests/play/stacks/helpers.h"

namespace umwelt {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kMint = R"(
format: 1
playable: [{kind: human, start: start, kit: [{kind: coin, count: 57}]}]
kinds:
  coin: {is: item, stacks: true, material: iron, mass: 5 g}
  nut: {is: item, stacks: true, edible: true, mass: 2 g}
  dart: {is: item, stacks: true, mass: 50 g, longest: 10 cm}
  chest: {is: item, container: true, capacity: 50 l, mass: 5 kg}
  box: {is: chest, state: closed, entrances: {lid: 0.1 m2, slot: {area: 10 cm2, always_open: true}}}
places:
  start:
    size: [2, 2]
    exits: {north: vault}
    population: [chest, box, {kind: nut, count: 9}]
  vault:
    size: [2, 2]
    exits: {south: start}
    population: [{kind: coin, count: 50000, at: [0.9, 0.9]}]
  cellar:
    size: [2, 2]
    dark: true
  heaps:
    size: [3, 3]
    population:
      - {kind: dart, count: 160, at: [-1, 0]}
      - {kind: dart, count: 240, at: [1, 0]}
  well:
    size: [2, 2]
    population:
      - {kind: nut, count: 5, at: [0, 0], respawn: 1 min}
      - {kind: nut, count: 3, at: [0, 0], respawn: 1 min}
)";

class Stacks : public testing::Test {
 protected:
  void TearDown() override { EXPECT_THAT(world.AuditProblems(), IsEmpty()); }

  Playground world{kMint};
  Guest& ann = world.Join("Ann");
};

TEST_F(Stacks, AreOneRowEach) {
  EXPECT_THAT(StoredCounts(world, "coin"), ElementsAre(57, 50000));
  EXPECT_THAT(ann("inventory"), HasSubstr("57 coins"));
  EXPECT_THAT(ann("look"), HasSubstr("Nine nuts are lying"));
}

TEST_F(Stacks, SplitAndMergeThroughEachVerb) {
  Guest& bob = world.Join("Bob");
  const uint64_t handle = ann.Find("coin")->handle();
  EXPECT_EQ(ann("drop 5 coins"), "You drop five coins.");
  EXPECT_EQ(ann("drop 1 coin"), "You drop the coin.");
  EXPECT_EQ(bob.Read(), "Ann drops five coins.\nAnn drops a coin.");
  EXPECT_THAT(StoredCounts(world, "coin"), ElementsAre(6, 51, 57, 50000));
  EXPECT_EQ(ann("take coin"), "You take the coin.");
  EXPECT_EQ(ann("take coins"), "You take five coins.");
  EXPECT_EQ(ann("give 23 coins to bob"), "You give 23 coins to Bob.");
  EXPECT_THAT(bob.Read(), HasSubstr("Ann gives 23 coins to you."));
  EXPECT_EQ(ann("put 3 coins in chest"), "You put three coins in the chest.");
  EXPECT_EQ(ann("take 2 coins from chest"), "You take two coins from the chest.");
  EXPECT_EQ(ann("push 30 coins north"), "You push 30 coins north.");
  EXPECT_EQ(CountCarried(ann, "coin"), 3);
  EXPECT_EQ(CountCarried(bob, "coin"), 80);
  EXPECT_EQ(ann.scene.at(handle).count(), 3);
  EXPECT_THAT(StoredCounts(world, "coin"), ElementsAre(1, 3, 30, 80, 50000));
}

TEST_F(Stacks, AreNarratedThoughTheyGoOutOfSight) {
  EXPECT_EQ(ann("put 25 coins in box"), "You put 25 coins in the box.");
  EXPECT_EQ(ann("put coin in box"), "You put the coin in the box.");
  EXPECT_THAT(StoredCounts(world, "coin"), ElementsAre(26, 31, 50000));
}

TEST_F(Stacks, AreEatenOneAtATimeUnlessCounted) {
  EXPECT_EQ(ann("eat nut"), "You eat the nut.");
  EXPECT_EQ(ann("eat 3 nuts"), "You eat three nuts.");
  EXPECT_THAT(StoredCounts(world, "nut"), ElementsAre(3, 5, 5));
}

TEST_F(Stacks, GoInListsAndExceptions) {
  ann("take nuts");
  EXPECT_EQ(ann("drop 2 coins and 3 nuts"), "You drop two coins and three nuts.");
  EXPECT_EQ(ann("drop coin and coin"), "You drop two coins.");
  EXPECT_EQ(ann("drop all but 10 coins"), "You drop 43 coins.");
  EXPECT_EQ(ann("drop all but 10 coins"), "That leaves nothing.");
  ann("drop all except 4 nuts");
  EXPECT_EQ(CountCarried(ann, "coin"), 0);
  EXPECT_EQ(CountCarried(ann, "nut"), 4);
  ann("take all");
  EXPECT_EQ(CountCarried(ann, "coin"), 57);
  EXPECT_EQ(CountCarried(ann, "nut"), 9);
}

TEST_F(Stacks, GoByOrdinalsAndPronouns) {
  EXPECT_EQ(ann("take second nut"), "You take the nut.");
  EXPECT_EQ(ann("drop it"), "You drop the nut.");
  ann("take twelfth nut");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_NOT_PERCEIVED);
  ann("drop 4 coins");
  EXPECT_EQ(ann("take them"), "You take four coins.");
  EXPECT_EQ(ann("put them in chest"), "You put four coins in the chest.");
}

TEST_F(Stacks, StayWholeAfterARefusal) {
  EXPECT_EQ(ann("drop 58 coins"), "You have only 57 coins.");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_NOT_ENOUGH);
  ann("drop 99999999999999999999999 coins");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_NOT_ENOUGH);
  EXPECT_EQ(ann("eat coin"), "You cannot eat the coin.");
  ann("north");
  EXPECT_EQ(ann("take 40000 coins"), "The heap of coins is too heavy for you to carry.");
  EXPECT_EQ(ann("take 50001 coins"), "There are not that many.");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_NOT_ENOUGH);
  EXPECT_THAT(StoredCounts(world, "coin"), ElementsAre(57, 50000));
}

TEST_F(Stacks, AreCountedExactlyOnlyByWhoeverHandlesThem) {
  Guest& bob = world.Join("Bob", "vault");
  ann("north");
  EXPECT_THAT(ann("look"), HasSubstr("A heap of about 50,000 coins is lying"));
  EXPECT_THAT(ann("take 234 coins"), HasSubstr("You take 234 coins."));
  EXPECT_EQ(CountCarried(ann, "coin"), 291);
  EXPECT_THAT(bob.Read(), HasSubstr("Ann takes a heap of about 200 coins."));
  ann("touch heap of coins");
  for (const Guest* guest : {&ann, &bob}) {
    for (const v1::Percept& percept : guest->percepts) {
      EXPECT_THAT(percept.ShortDebugString(), Not(HasSubstr("count: 49766")));
      if (guest == &bob) {
        EXPECT_THAT(percept.ShortDebugString(), Not(HasSubstr("count: 234")));
      }
    }
  }
}

TEST_F(Stacks, AreCountedOutOfSeveralHeapsByWhatTheyReallyHave) {
  Guest& bob = world.Join("Bob", "heaps");
  EXPECT_THAT(bob("take 390 darts"), HasSubstr("You take 390 darts."));
  EXPECT_THAT(StoredCounts(world, "dart"), ElementsAre(10, 390));
}

TEST_F(Stacks, AreFeltInTheDark) {
  Guest& bob = world.Join("Bob", "cellar");
  EXPECT_THAT(bob("inventory"), HasSubstr("57 coins"));
  EXPECT_EQ(bob("drop 25 coins"), "You drop 25 coins.");
}

TEST_F(Stacks, TakeACountInAnOrder) {
  v1::Order order;
  order.set_verb("drop");
  order.mutable_object()->set_handle(ann.Find("coin")->handle());
  v1::Data::Record::Field& count = *order.mutable_data()->mutable_record()->add_fields();
  count.set_name("count");
  count.mutable_value()->set_integer(7);
  EXPECT_EQ(ann(order), "You drop seven coins.");
  count.mutable_value()->set_integer(-1);
  ann(order);
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_BAD_SYNTAX);
  count.mutable_value()->set_integer(51);
  ann(order);
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_NOT_ENOUGH);
  order.clear_data();
  EXPECT_EQ(ann(order), "You drop 50 coins.");
}

TEST_F(Stacks, RespawnWhenTheLastIsTakenAndNeverForAMerge) {
  Guest& bob = world.Join("Bob", "well");
  bob("take 4 nuts");
  world.Wait(std::chrono::minutes(3));
  EXPECT_THAT(StoredCounts(world, "nut"), ElementsAre(1, 3, 4, 9));
  bob("take nut");
  world.Wait(std::chrono::minutes(3));
  EXPECT_THAT(StoredCounts(world, "nut"), ElementsAre(3, 5, 5, 9));
}

std::string PurseWorld(bool stacks) {
  return fmt::format(R"(
format: 1
playable: [{{kind: human, start: start, kit: [{{kind: coin, count: 30}}]}}]
kinds:
  coin: {{is: item, mass: 5 g, stacks: {}}}
places:
  start: {{size: [2, 2], population: [{{kind: coin, count: 40, at: [0, 0]}}]}}
)",
                     stacks);
}

TEST(StoredCoins, AreKeptWhenTheirKindBeginsOrStopsStacking) {
  Playground world(std::vector{PurseWorld(false)});
  world.Join("Ann");
  EXPECT_EQ(StoredCounts(world, "coin").size(), 70);
  world.Restart({PurseWorld(true)});
  EXPECT_EQ(CountCarried(world.Join("Ann"), "coin"), 30);
  EXPECT_THAT(StoredCounts(world, "coin"), ElementsAre(30, 40));

  world.Restart({PurseWorld(false)});
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("drop 4 coins"), "You drop four coins.");
  EXPECT_THAT(StoredCounts(world, "coin"), ElementsAre(4, 26, 40));
}

TEST(StoredCoins, MergeInThousandsWhereTheyLieTogether) {
  const auto hoard = [](bool stacks) {
    return std::vector{fmt::format(R"(
kinds: {{coin: {{is: item, mass: 5 g, stacks: {}}}}}
places: {{start: {{size: [2, 2], population: [{{kind: coin, count: 10000}}]}}}})",
                                   stacks)};
  };
  Playground world(hoard(false));
  world.Settle();
  world.Restart(hoard(true));
  world.Settle();
  const std::vector<uint64_t> counts = StoredCounts(world, "coin");
  EXPECT_LT(counts.size(), 30);
  EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), uint64_t{0}), 10000);
}

TEST_F(Stacks, AreSpawnedAsOneEntity) {
  v1::SpawnRequest request;
  request.set_kind("coin");
  request.set_into("Ann");
  request.set_count(2000);
  const auto spawned = world.node().Admin<v1::SpawnResponse>(request);
  ASSERT_TRUE(spawned.ok()) << spawned.status();
  ASSERT_EQ(spawned->ids_size(), 1);
  world.Settle();
  EXPECT_EQ(CountCarried(ann, "coin"), 2057);
  EXPECT_EQ(std::ranges::count(world.Rows(), spawned->ids(0), &v1::Row::id), 1);
  request.set_count(1'000'000'000);
  EXPECT_THAT(std::string(world.node().Admin<v1::SpawnResponse>(request).status().message()),
              HasSubstr("does not fit"));
}

TEST(StacksAndBulk, AScabbardGripsOnlyOne) {
  Playground world(R"(
format: 1
playable: [{kind: human, start: start, kit: [{kind: dart, count: 3}, sheath]}]
kinds:
  dart: {is: item, stacks: true, mass: 50 g}
  sheath: {is: item, container: true, capacity: 1 l, snug: 1%}
places: {start: {}}
)");
  Guest& ann = world.Join("Ann");
  ann("put 2 darts in sheath");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_TOO_BULKY);
  EXPECT_EQ(ann("put dart in sheath"), "You put the dart in the sheath.");
}

TEST(StacksOnGround, DoNotMergeAcrossCells) {
  Playground world(R"(
kinds:
  coin: {is: item, stacks: true, mass: 5 g}
places:
  start:
    ground:
      rows: |
        ..
        ..
    population:
      - {kind: coin, count: 2, at: [-0.1, 0.5]}
      - {kind: coin, count: 3, at: [0.1, 0.5]}
      - {kind: coin, count: 4, at: [0.4, 0.5]}
)");
  world.Join("Ann");
  EXPECT_THAT(StoredCounts(world, "coin"), ElementsAre(2, 7));
}

TEST(StacksInFiles, AreRefusedForWhatCannotStack) {
  for (const auto& [keys, fault] : std::map<std::string, std::string>{
           {"is: creature", "is a creature"},
           {"is: item, container: true", "is a container"},
           {"material: water", "is a liquid or a gas"},
           {"is: item, wearable: true", "can be worn"},
           {"is: item, glow: 2", "gives light"},
           {"is: item, relays: {sound: 1}", "is a relay"},
           {"is: item, properties: {count: 1}", "has a property called `count`"}}) {
    const TempDir dir;
    std::ofstream(dir.path() / "world.yaml")
        << "format: 1\nname: Test\nplayable: [{kind: human, start: start}]\nplaces: {start: {}}\n"
        << "kinds: {it: {stacks: true, " << keys << "}}\n";
    const LoadedWorld loaded = LoadWorld(dir.path());
    ASSERT_EQ(loaded.problems.size(), 1) << keys;
    EXPECT_THAT(Describe(loaded.problems[0]), HasSubstr(fault + ", so it cannot stack"));
  }
}

}  // namespace
}  // namespace umwelt
