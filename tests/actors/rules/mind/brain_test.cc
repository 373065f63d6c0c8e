#include "actors/rules/mind/brain.h"

#include <gmock/gmock.h>

namespace umwelt {
namespace {

using testing::ElementsAre;

class Brains : public testing::Test {
 protected:
  static Loop Propose(const std::string& title, double weight) {
    return [=](const Cycle& cycle) { cycle.proposals.push_back({title, weight}); };
  }

  std::string Decide() {
    const std::optional<Decision> decision = brain.Think({.scene = scene}, Time(), random);
    return decision ? decision->title : "(nothing decided)";
  }

  std::string Recalled(Side side, std::string_view path) const {
    const Value* value = brain.memory(side).Find(path);
    return value != nullptr ? std::get<std::string>(*value) : "(no memory)";
  }

  std::shared_ptr<const Scene> scene = std::make_shared<Scene>();
  Random random{1};
  Brain brain;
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
    brain = Brain();
    int ran = 0;
    for (const Side side : {Side::kLeft, Side::kRight}) {
      brain.Add(side, Propose("eat", 1));
      brain.Add(side, [&](const Cycle&) { ++ran; });
    }
    brain.Kill(dead);
    EXPECT_EQ(Decide(), "(nothing decided)");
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

  const v1::BrainState saved = brain.Save();
  brain = Brain();
  brain.Restore(saved);
  EXPECT_EQ(Recalled(Side::kRight, "a.d"), "seen");
  EXPECT_EQ(Recalled(Side::kLeft, "a.d"), "(no memory)");
}

}  // namespace
}  // namespace umwelt
