// A client in place of a creature's brain.
#include "tests/play/minds/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kKennel = R"(
kinds:
  bone: {is: item}
  mole: {is: creature, senses: {sight: none, hearing: 1}, brain: {right: [wander]}}
  porter: {is: human, brain: {right: [{wander: {every: 2 s, roam: 1}}]}}
  mayfly: {is: animal, brain: {both: [{needs: {lifespan: 20 s}}]}}
places:
  start: {size: [2, 2], exits: {east: lane}, population: [bone, porter]}
  lane: {size: [2, 2], exits: {west: start, east: moor}}
  burrow: {size: [2, 2], population: [bone, mole]}
  pond: {size: [2, 2], population: [mayfly]}
)";
constexpr const char* kMoorBeyond = "places: {moor: {size: [2, 2], exits: {west: lane}}}";
constexpr const char* kPatientMinds = R"(
format: 1
name: Patient
playable: [{kind: human, start: start}]
settings: {minds: {takeover: 1 h}}
)";

TEST(Drivers, AClientActsAsTheCreatureAndOthersSeeTheCreature) {
  Playground world(std::vector<std::string>{kKennel, kMoorBeyond});
  Guest& porter = world.Drive("porter");
  EXPECT_THAT(porter.Read(), HasSubstr("bone"));
  Guest& ann = world.Join("Ann");
  v1::Order take;
  take.set_verb("take");
  take.mutable_object()->set_handle(porter.Find("bone")->handle());
  EXPECT_EQ(porter(take), "You take the bone.");
  EXPECT_EQ(ann.Read(), "A porter takes a bone.");
  ann("say Good dog");
  EXPECT_THAT(porter.Read(), HasSubstr("Good dog"));
}

TEST(Drivers, AClientGetsTheCreaturesPerceptsAndNoMore) {
  Playground world(std::vector<std::string>{kKennel, kMoorBeyond});
  Guest& mole = world.Drive("mole");
  Guest& ann = world.Join("Ann", "burrow");
  ann("emote waves");
  ann("say Hello");
  EXPECT_THAT(mole.bytes, HasSubstr("Hello"));
  EXPECT_THAT(mole.bytes, Not(HasSubstr("waves")));
  EXPECT_THAT(mole.bytes, Not(HasSubstr("bone")));
  EXPECT_THAT(ann.bytes, HasSubstr("bone"));
}

TEST(Drivers, TheBrainTakesOverWhileTheClientIsSlowAndGivesWayAgain) {
  Playground world(std::vector<std::string>{kKennel, kMoorBeyond});
  Guest& porter = world.Drive("porter");
  const auto stays_while_commanded = [&] {
    porter("stop");
    world.Wait(seconds(2));
    const std::string here = Where(world, "porter");
    for (int i = 0; i < 12; ++i) {
      porter("look");
      world.Wait(seconds(5));
      if (Where(world, "porter") != here) return false;
    }
    return true;
  };
  EXPECT_TRUE(stays_while_commanded());
  EXPECT_TRUE(Within(world, seconds(30), [&] { return Where(world, "porter") != "start"; }));
  EXPECT_TRUE(stays_while_commanded());
  EXPECT_EQ(porter.closed, std::nullopt);
  EXPECT_EQ(porter.results.size(), porter.next_id - 1);
}

TEST(Drivers, TheBrainTakesOverAtOnceWhenTheClientIsGone) {
  Playground world({kPatientMinds, kKennel, kMoorBeyond});
  Guest& porter = world.Drive("porter");
  EXPECT_FALSE(Within(world, seconds(60), [&] { return Where(world, "porter") != "start"; }));
  porter.HangUp();
  EXPECT_TRUE(Within(world, seconds(10), [&] { return Where(world, "porter") != "start"; }));
}

TEST(Drivers, CommandsFollowTheCreatureIntoAnotherShardAndRunOnce) {
  Playground world(std::vector<std::string>{kKennel, kMoorBeyond});
  Guest& porter = world.Drive("porter");
  for (const char* line : {"take bone", "east", "east", "drop bone", "west"}) porter.Send(line);
  world.Wait(seconds(2));
  ASSERT_EQ(porter.results.size(), 5);
  for (const v1::Result& result : porter.results) EXPECT_EQ(result.outcome(), v1::OUTCOME_OK);
  EXPECT_EQ(Where(world, "porter"), "lane");
  EXPECT_THAT(world.Contents("moor"), ElementsAre("bone"));
}

TEST(Drivers, AnOkSurvivesACrashAndItsCommandIsNotRunAgain) {
  Playground world(std::vector<std::string>{kKennel, kMoorBeyond});
  Guest& before = world.Drive("porter");
  before("take bone");
  before("east");
  world.Crash();
  Guest& after = world.Drive("porter");
  EXPECT_EQ(after.next_id, 3);
  after.Send("east", 2);
  world.Settle();
  EXPECT_EQ(after.outcome(), v1::OUTCOME_OK);
  EXPECT_THAT(world.Contents("lane"), Contains("porter/bone"));
}

TEST(Drivers, ADrivenCreatureStillDiesAndItsStreamEnds) {
  Playground world({kPatientMinds, kKennel, kMoorBeyond});
  const Guest& mayfly = world.Drive("mayfly");
  EXPECT_EQ(mayfly.closed, std::nullopt);
  world.Wait(seconds(40));
  EXPECT_EQ(CountOf(world, "mayfly"), 0);
  EXPECT_EQ(mayfly.closed, v1::CLOSE_REASON_KICKED);
}

TEST(Drivers, ANewerDriverReplacesAnOlder) {
  Playground world(std::vector<std::string>{kKennel, kMoorBeyond});
  const Guest& older = world.Drive("porter");
  Guest& newer = world.Drive("porter");
  EXPECT_EQ(older.closed, v1::CLOSE_REASON_REPLACED);
  newer.Read();
  EXPECT_EQ(newer("take bone"), "You take the bone.");
}

}  // namespace
}  // namespace umwelt
