#include "actors/rules/mind/brain.h"

#include <gmock/gmock.h>

#include "tests/actors/rules/mind/test_creature.h"

namespace umwelt {
namespace {

using testing::ElementsAre;

class Brains : public testing::Test {
 protected:
  static Loop Propose(const std::string& title, double weight) {
    return [=](const Cycle& cycle) { cycle.proposals.push_back({title, weight}); };
  }

  std::string Decide() {
    const Decision* decision = creature.Think();
    return decision != nullptr ? decision->title : "(nothing decided)";
  }

  std::string Recalled(Side side, std::string_view path) const {
    const Value* value = brain.memory(side).Find(path);
    return value != nullptr ? std::get<std::string>(*value) : "(no memory)";
  }

  TestCreature creature;
  Brain& brain = creature.brain;
};

TEST_F(Brains, RunTheRightThenTheLeftAndEachLoopOnceInOrder) {
  std::vector<std::string> ran;
  for (const auto& [side, name] : {std::pair(Side::kLeft, "left 1"),
                                   {Side::kRight, "right 1"},
                                   {Side::kLeft, "left 2"},
                                   {Side::kRight, "right 2"}}) {
    brain.Add(side, [&ran, name](const Cycle&) { ran.emplace_back(name); });
  }
  Decide();
  EXPECT_THAT(ran, ElementsAre("right 1", "right 2", "left 1", "left 2"));
}

TEST_F(Brains, StartEachCycleFromDoingNothing) {
  bool hungry = true;
  brain.Add(Side::kRight, [&](const Cycle& cycle) {
    ASSERT_EQ(cycle.proposals.size(), 1);
    EXPECT_EQ(cycle.proposals[0].weight, 0);
    if (hungry) cycle.proposals.push_back({"eat", 1});
  });
  EXPECT_EQ(Decide(), "eat");
  hungry = false;
  EXPECT_EQ(Decide(), "do nothing");
}

TEST_F(Brains, CarryOutTheHeaviestWhichOnlyTheWinningSideRemembers) {
  brain.Add(Side::kLeft, Propose("rest", 1));
  brain.Add(Side::kRight, Propose("graze", 2));
  brain.Add(Side::kRight, Propose("flee", 3));
  EXPECT_EQ(Decide(), "flee");
  EXPECT_EQ(Recalled(Side::kRight, "last_action"), "flee");
  EXPECT_EQ(Recalled(Side::kLeft, "last_action"), "(no memory)");
}

TEST_F(Brains, BreakATieForTheEarlierWithinASideAndForTheLeftBetweenThem) {
  brain.Add(Side::kRight, Propose("first", 2));
  brain.Add(Side::kRight, Propose("second", 2));
  EXPECT_EQ(Decide(), "first");
  brain.Add(Side::kLeft, Propose("left", 2));
  EXPECT_EQ(Decide(), "left");
}

TEST_F(Brains, DecideNothingWithADeadSideWhoseLoopsNoLongerRun) {
  for (const Side dead : {Side::kLeft, Side::kRight}) {
    TestCreature fresh;
    Brain& brain = fresh.brain;
    int ran = 0;
    for (const Side side : {Side::kLeft, Side::kRight}) {
      brain.Add(side, Propose("eat", 1));
      brain.Add(side, [&](const Cycle&) { ++ran; });
    }
    brain.Kill(dead);
    EXPECT_EQ(fresh.Think(), nullptr);
    EXPECT_EQ(ran, 1);
  }
}

TEST_F(Brains, KeepSeparateMemoriesExceptWhatIsSynced) {
  brain.Add(Side::kRight, [](const Cycle& cycle) {
    for (const char* path : {"a.b", "a.b.c", "a.bc", "a.d"}) cycle.memory.Set(path, "seen");
    cycle.Sync("a.b");
  });
  Decide();
  EXPECT_EQ(Recalled(Side::kLeft, "a.b"), "seen");
  EXPECT_EQ(Recalled(Side::kLeft, "a.b.c"), "seen");
  EXPECT_EQ(Recalled(Side::kLeft, "a.bc"), "(no memory)");
  EXPECT_EQ(Recalled(Side::kLeft, "a.d"), "(no memory)");

  const Brain restored(*creature.world, *creature.scene.true_kind, brain.Save());
  EXPECT_EQ(restored.memory(Side::kRight).Text("a.d"), "seen");
  EXPECT_EQ(restored.memory(Side::kLeft).Find("a.d"), nullptr);
}

TEST_F(Brains, RememberBeforeAnyLoopOfTheirOwnRuns) {
  std::vector<std::string> here;
  for (const Side side : {Side::kLeft, Side::kRight})
    brain.Add(side, [&](const Cycle& cycle) { here.emplace_back(cycle.memory.Text("here")); });
  Decide();
  EXPECT_THAT(here, ElementsAre("start", "start"));
}

TEST_F(Brains, CarryOutOnlyTheWinnersActionWithItsArguments) {
  std::vector<std::string> done;
  for (const auto& [words, weight] : {std::pair("north", 1.0), {"south", 2.0}}) {
    brain.Add(Side::kRight, [&done, words, weight](const Cycle& cycle) {
      Decision decision = DoVerb(cycle, {"test", weight}, "go", nullptr, words);
      decision.on_win = [&done, words](const Cycle&) { done.emplace_back(words); };
      cycle.Propose(std::move(decision));
    });
  }
  const Decision& decision = *creature.Think();
  EXPECT_EQ(decision.order->verb(), "go");
  EXPECT_EQ(decision.order->words(), "south");
  EXPECT_THAT(done, ElementsAre("south"));
}

TEST_F(Brains, DoNothingRatherThanWhatWeighsNoMore) {
  brain.Add(Side::kRight, Propose("idle", 0));
  brain.Add(Side::kLeft, Propose("fidget", 0));
  EXPECT_EQ(Decide(), "do nothing");
}

TEST_F(Brains, HardlyAgeThroughAPause) {
  Decide();
  creature.now += std::chrono::hours(5);
  Decide();
  EXPECT_EQ(brain.mind().age, std::chrono::seconds(30));
}

TEST(BrainPlans, GiveALoopToOneSideOrToBoth) {
  TestCreature creature(R"(
kinds:
  cow:
    is: creature
    brain:
      both: [{wander: {every: 1 ms}}]
      left: [grow, {seed: {every: 1 ms, weight: 3}}]
    life: {}
)",
                        "cow");
  creature.Think();
  creature.Think();
  const v1::MindReport report = creature.brain.Report();
  const auto title = [](const char* text) {
    return testing::Property(&v1::MindReport::Proposal::title, text);
  };
  EXPECT_THAT(report.right().proposals(), ElementsAre(title("do nothing"), title("wander")));
  // The right has taken this turn to wander, and told the left.
  EXPECT_THAT(report.left().proposals(), ElementsAre(title("do nothing"), title("seed")));
  EXPECT_TRUE(report.left().proposals(1).won());

  creature.brain.Kill(Side::kRight);
  creature.Think();
  EXPECT_THAT(creature.brain.Report().left().proposals(), testing::Contains(title("wander")));
}

TEST(Memories, ForgetTheStalestBeyondTheirBound) {
  Memory memory;
  memory.Set("first", 1.0);
  memory.Set("second", 1.0);
  memory.Set("first", 2.0);
  for (size_t i = 2; i <= Memory::kMaxEntries; ++i) memory.Set(std::to_string(i), 0.0);
  EXPECT_EQ(memory.Number("first"), 2);
  EXPECT_EQ(memory.Find("second"), nullptr);
}

}  // namespace
}  // namespace umwelt
