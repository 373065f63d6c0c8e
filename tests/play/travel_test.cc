#include <gmock/gmock.h>

#include "tests/play/playground.h"

namespace umwelt {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

// The same map in one shard and in two, since a player must not be able to tell.
class Travelling : public testing::TestWithParam<bool> {
 protected:
  static std::vector<std::string> Map(bool two_shards) {
    return {R"(
region: town
kinds:
  key: {is: item}
  bag: {is: item, container: true}
doors: {gate: {noun: gate, state: locked, key: key}}
places:
  start:
    name: Yard
    exits: {east: road, north: {to: garden, door: gate}, up: perch, down: {to: road, hidden: true}}
    population: [{kind: bag, contents: [key]}]
)",
            std::string(two_shards ? "region: country" : "region: town") + R"(
places:
  road: {name: Road, exits: {west: start}}
  garden: {name: Garden, exits: {south: {to: start, door: gate}}}
  perch: {name: Perch, max_occupants: 1, exits: {down: start}}
)"};
  }

  Playground world{Map(GetParam())};
};

INSTANTIATE_TEST_SUITE_P(Shards, Travelling, testing::Bool(),
                         [](const auto& info) { return info.param ? "Two" : "One"; });

TEST_P(Travelling, BothEndsSeeItAndBelongingsComeAlong) {
  Guest& ann = world.Join("Ann");
  Guest& left_behind = world.Join("Bob");
  Guest& met = world.Join("Cat", "road");
  ann("take bag");
  left_behind.Read();
  const uint64_t old_handle = ann.Find("Ann")->handle();
  const size_t frames = ann.frames;

  EXPECT_EQ(ann("e"), "Road\nExits: west.\nCat is standing a few meters in front of you.");
  EXPECT_EQ(ann.frames - frames, 1);
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK);
  EXPECT_EQ(left_behind.Read(), "Ann leaves east.");
  EXPECT_EQ(met.Read(), "Ann arrives from the west.");
  EXPECT_THAT(world.Contents("road"), ElementsAre("Cat", "Ann", "Ann/bag", "Ann/bag/key"));
  EXPECT_EQ(world.tallies.counts[Counter::kCrossings], GetParam() ? 1 : 0);

  ann("west");
  EXPECT_NE(ann.Find("Ann")->handle(), old_handle) << "a handle lasts one visit";
  EXPECT_EQ(ann.Find("Ann")->handle(), left_behind.Find("Ann")->handle());
  EXPECT_THAT(world.AuditProblems(), IsEmpty());
}

TEST_P(Travelling, CommandsSentMeanwhileWaitAndFollow) {
  Guest& ann = world.Join("Ann");
  for (const char* line : {"take bag", "e", "drop key", "w", "e", "say here", "take key"})
    ann.Send(line);
  world.Settle();
  ASSERT_EQ(ann.results.size(), 7);
  for (size_t i = 0; i < ann.results.size(); ++i) {
    EXPECT_EQ(ann.results[i].command_id(), i + 1);
    EXPECT_EQ(ann.results[i].outcome(), v1::OUTCOME_OK) << ann.results[i].message();
  }
  EXPECT_THAT(world.Contents("road"), ElementsAre("Ann", "Ann/bag", "Ann/key"));
}

TEST_P(Travelling, ADoorIsOneThingFromBothSides) {
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob", "garden");
  EXPECT_EQ(ann("n"), "That way is closed.");
  EXPECT_EQ(ann("open north"), "The gate is locked.");
  EXPECT_EQ(bob("unlock gate"), "You have no key to the gate.");
  ann("take bag");
  EXPECT_EQ(ann("unlock gate"), "You unlock the gate.");
  EXPECT_EQ(bob.Read(), "Somebody unlocks the gate.");
  EXPECT_EQ(bob("open gate"), "You open the gate.");
  EXPECT_EQ(ann.Read(), "Somebody opens the gate.");
  EXPECT_EQ(ann("open gate"), "The gate is already open.");

  world.Crash();
  EXPECT_THAT(world.Connect("Ann").Read(), HasSubstr("north (a gate, open)"));
  EXPECT_THAT(world.Join("Bob")("s"), StartsWith("Yard"));
}

TEST_P(Travelling, AFullPlaceAdmitsNobodyEvenAtTheSameMoment) {
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann.Send("u");
  bob.Send("u");
  world.Settle();
  EXPECT_THAT(world.Contents("perch"), ElementsAre("Ann"));
  EXPECT_EQ(bob.outcome(), v1::OUTCOME_NO_ROOM);
  ann("d");
  bob("u");
  EXPECT_THAT(world.Contents("perch"), ElementsAre("Bob"));
}

TEST_P(Travelling, AHiddenExitWorksButIsNeverListed) {
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("s"), "You cannot go that way.");
  EXPECT_EQ(ann.bytes.find("down"), std::string::npos);
  EXPECT_THAT(ann("d"), StartsWith("Road"));
}

TEST(Crossing, ALostNoticeIsRecoveredAndARepeatedOneIsHarmless) {
  Playground world(std::vector<std::string>{
      "kinds: {cat: {is: creature}}\nplaces: {start: {population: [cat]}}", "places: {road: {}}"});
  ASSERT_TRUE(world.node().Stop(Millis(0)).ok());
  // The cat's crossing was committed, and then the node died.
  const std::vector<v1::Row> rows = world.Rows();
  v1::Row cat = *std::ranges::find(rows, "cat", [](const auto& row) { return row.state().kind(); });
  world.writer().Call([&](Store& store) {
    const FencingToken fence = store.LoadShard(ShardId{cat.shard()})->fence;
    cat.set_shard(Raw((*store.NewestRevision())->shards.at("region2")));
    cat.set_parent(Raw(PlaceId("road")));
    cat.set_presence(v1::PRESENCE_ARRIVING);
    ASSERT_TRUE(store.Commit(std::vector<Write>{{.fence = fence, .puts = {cat}}}).ok());
  });
  world.Crash();
  EXPECT_THAT(world.Contents("road"), ElementsAre("cat"));

  auto notice = std::make_shared<v1::PlaceMessage>();
  notice->set_to(Raw(PlaceId("road")));
  notice->mutable_arrival()->set_entity(cat.id());
  world.node().router().Send(notice);
  world.Settle();
  EXPECT_THAT(world.Contents("road"), ElementsAre("cat"));
  EXPECT_THAT(world.Contents("start"), IsEmpty());
}

TEST(Doors, ARequestThatComesTwiceIsCarriedOutOnce) {
  Playground world(R"(
doors: {gate: {noun: gate}}
places:
  garden: {exits: {south: {to: start, door: gate}}}
  start: {exits: {north: {to: garden, door: gate}}}
)");
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob", "garden");
  ann("open gate");
  bob("close gate");

  auto again = std::make_shared<v1::PlaceMessage>();
  again->set_from(Raw(PlaceId("start")));
  again->set_to(Raw(PlaceId("garden")));
  again->mutable_asker()->set_actor(Raw(CharacterId(1)));
  again->mutable_asker()->set_command_id(1);
  again->mutable_door_request()->set_door("gate");
  again->mutable_door_request()->set_verb("open");
  world.node().router().Send(again);
  EXPECT_EQ(bob("look south"), "The gate is closed.");
}

TEST(Doors, ANewRequestIsCarriedOutThoughAnEarlierOneHadAHigherId) {
  Playground world(R"(
doors: {gate: {noun: gate}}
places:
  garden: {exits: {south: {to: start, door: gate}}}
  start: {exits: {north: {to: garden, door: gate}}}
)");
  Guest& ann = world.Join("Ann");
  auto earlier = std::make_shared<v1::PlaceMessage>();
  earlier->set_from(Raw(PlaceId("start")));
  earlier->set_to(Raw(PlaceId("garden")));
  earlier->mutable_asker()->set_actor(Raw(CharacterId(1)));
  earlier->mutable_asker()->set_command_id(1000);
  earlier->mutable_door_request()->set_door("gate");
  earlier->mutable_door_request()->set_verb("open");
  world.node().router().Send(earlier);
  world.Wait(std::chrono::seconds(1));

  ann("close gate");
  EXPECT_EQ(ann("look north"), "The gate is closed.");
}

constexpr const char* kPasture = R"(
kinds:
  goat: {is: creature, brain: {both: [{wander: {every: 3 s}}]}}
  hen: {is: creature, brain: {left: [{wander: {every: 3 s, stay_in_region: true}}]}}
doors: {gate: {}}
places:
  start:
    exits: {east: field, north: {to: pen, door: gate}, south: house, west: moor}
    population: [goat, hen]
  field: {exits: {west: start}}
  pen: {exits: {south: {to: start, door: gate}}}
  house: {players_only: true, exits: {north: start}}
)";

TEST(Wandering, CreaturesWalkAboutWhileNobodyIsLoggedIn) {
  Playground world(std::vector<std::string>{kPasture, "places: {moor: {exits: {east: start}}}"});
  std::map<std::string, std::set<std::string>> visited;
  for (int second = 0; second < 300; ++second) {
    world.Wait(std::chrono::seconds(1));
    size_t count = 0;
    for (const char* place : {"start", "field", "pen", "house", "moor"}) {
      for (const std::string& creature : world.Contents(place)) {
        visited[creature].insert(place);
        ++count;
      }
    }
    ASSERT_EQ(count, 2);
  }
  EXPECT_THAT(visited["goat"], ElementsAre("field", "moor", "start"));
  EXPECT_THAT(visited["hen"], ElementsAre("field", "start"));
  EXPECT_EQ(world.tallies.gauges[Gauge::kCreatures], 2);
}

TEST(Wandering, ABeatsEventsComeInOneFrame) {
  Playground world(R"(
kinds: {goat: {is: creature, speed: 0.001, brain: {left: [{wander: {every: 1 ms}}]}}}
places: {start: {population: [{kind: goat, count: 20}]}}
)");
  Guest& ann = world.Join("Ann");
  world.Wait(std::chrono::seconds(2));
  const size_t frames = ann.frames;
  const size_t percepts = ann.percepts.size();
  world.Wait(std::chrono::seconds(10));
  EXPECT_EQ(ann.frames - frames, 10);
  EXPECT_EQ(ann.percepts.size() - percepts, 199) << "once, a goat carries on as it was going";
}

TEST(Wandering, ACreatureThinksAtOnceWhenStartledOrAddressed) {
  Playground world(std::vector<std::string>{
      "format: 1\nname: Slow\nsettings: {beat: 1 h}\nplayable: [{kind: human, start: start}]",
      "kinds: {goat: {is: creature, brain: {left: [wander]}}}\nplaces: {start: {population: "
      "[goat]}}"});
  Guest& ann = world.Join("Ann");
  uint64_t& cycles = world.tallies.counts[Counter::kBrainCycles];
  ann("say Nice goat");
  EXPECT_EQ(cycles, 0);
  ann("shout Boo");
  EXPECT_EQ(cycles, 1);
  ann("whisper goat sorry");
  EXPECT_EQ(cycles, 2);
}

TEST(Wandering, BeatsAreShedWhenTooManyWaitToThink) {
  Playground world(
      "kinds: {goat: {is: creature, brain: {left: [wander]}}}\n"
      "places: {start: {population: [goat]}}",
      {.max_queued_thoughts = 0});
  Guest& ann = world.Join("Ann");
  world.Wait(std::chrono::seconds(5));
  EXPECT_EQ(world.tallies.counts[Counter::kBrainCycles], 0);
  EXPECT_GE(world.tallies.counts[Counter::kBeatsSkipped], 4);
  EXPECT_EQ(ann("say Still here"), R"(You say, "Still here")");
  EXPECT_THAT(world.Contents("start"), Contains("goat"));
}

TEST(Wandering, CreaturesThinkSeldomWhileCommandsWaitToBeRead) {
  bool waiting = true;
  Playground world(
      "kinds: {goat: {is: creature, brain: {left: [wander]}}}\n"
      "places: {start: {population: [goat]}}",
      {.commands_waiting = [&] { return waiting; }});
  uint64_t& cycles = world.tallies.counts[Counter::kBrainCycles];
  world.Wait(std::chrono::seconds(100));
  EXPECT_THAT(std::exchange(cycles, 0), testing::AllOf(testing::Ge(5), testing::Le(15)));
  waiting = false;
  world.Wait(std::chrono::seconds(100));
  EXPECT_GE(cycles, 99);
}

}  // namespace
}  // namespace umwelt
