// The sample world's scripts, as its players meet them.
#include "tests/play/scripting/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::HasSubstr;

class Fair : public testing::Test {
 protected:
  void TearDown() override { EXPECT_THAT(TakeFaults(world), testing::IsEmpty()); }

  int Count(const std::string& holder, const std::string& kind) {
    return static_cast<int>(std::ranges::count_if(
        world.Contents("fair"),
        [&](const std::string& path) { return path.starts_with(holder) && path.ends_with(kind); }));
  }

  // That the one entity of this kind holds, at any depth.
  uint64_t CoinsOf(const std::string& kind) {
    std::map<uint64_t, v1::Row> rows;
    for (const v1::Row& row : world.Rows()) rows[row.id()] = row;
    uint64_t coins = 0;
    for (const auto& [id, row] : rows) {
      if (row.state().kind() != "coin") continue;
      for (uint64_t holder = row.parent(); rows.contains(holder);
           holder = rows.at(holder).parent()) {
        if (rows.at(holder).state().kind() == kind)
          coins += std::max<uint64_t>(1, row.state().count());
      }
    }
    return coins;
  }

  // Strikes until this is read, and returns whether it was.
  bool FightUntil(const std::string& blow, const std::string& words) {
    for (int round = 0; round < 60; ++round) {
      std::string read = ann(blow);
      read += ann("look");
      world.Wait(seconds(2));
      if ((read + ann.Read()).find(words) != std::string::npos) return true;
    }
    return false;
  }

  void Approach() {
    ann("walk to bruiser");
    world.Wait(seconds(6));
  }

  Playground world{SourcePath("deploy/worlds/sample")};
  Guest& ann = world.Join("Ann", "fair");
};

TEST_F(Fair, ATradeMovesBothCoinsAndWareOrNeither) {
  EXPECT_THAT(ann("prices"), HasSubstr("a bun is 1 coin, a charm is 3 coins"));
  EXPECT_EQ(ann("take cudgel"), "You must buy the cudgel first.");
  EXPECT_EQ(ann("buy cudgel"), "The cudgel costs 2 coins, which you do not have.");
  ann("take purse");
  EXPECT_THAT(ann("buy cudgel"), HasSubstr("You pay 2 coins."));
  EXPECT_EQ(Count("Ann", "cudgel"), 1);
  EXPECT_EQ(CoinsOf("traveller"), 4);
  EXPECT_EQ(CoinsOf("pedlar"), 12);
  EXPECT_THAT(ann("sell cudgel"), HasSubstr("You get 2 coins."));
  EXPECT_EQ(Count("stall", "cudgel"), 1);
  EXPECT_EQ(CoinsOf("traveller"), 6);
}

TEST_F(Fair, NeitherAPriceNorATradeGivesADisguisedWareAway) {
  for (const char* line : {"take purse", "buy charm", "disguise cudgel as a wolf"}) ann(line);
  EXPECT_THAT(ann("prices"), testing::AllOf(HasSubstr("bun"), testing::Not(HasSubstr("cudgel"))));
  EXPECT_EQ(ann("buy wolf"), "The huge grey wolf is not for sale.");
  world.Wait(seconds(121));
  EXPECT_THAT(ann("prices"), HasSubstr("a cudgel is 2 coins"));
}

TEST_F(Fair, WoundsShowAndHeal) {
  Approach();
  ASSERT_TRUE(FightUntil("attack bruiser", "bruised bald bruiser"));
  ann("north");
  world.Wait(seconds(400));
  EXPECT_THAT(ann("south"),
              testing::AllOf(HasSubstr("bruiser"), testing::Not(HasSubstr("bruised"))));
  EXPECT_THAT(ann.bytes, testing::Not(HasSubstr("wounds")));
}

TEST_F(Fair, TheBruiserHitsBackThenYieldsThenDies) {
  for (const char* line : {"take purse", "buy cudgel"}) ann(line);
  Approach();
  ASSERT_TRUE(FightUntil("strike bruiser with cudgel", "bruiser dies"));
  EXPECT_THAT(ann.bytes, testing::AllOf(HasSubstr("bruiser strikes at you"), HasSubstr("I yield"),
                                        HasSubstr("bleeding"), HasSubstr("blood")));
}

TEST_F(Fair, APlayerWhoIsKilledWakesWhole) {
  Guest& bob = world.Join("Bob", "fair");
  ann("walk to traveller");
  world.Wait(seconds(6));
  ASSERT_TRUE(FightUntil("strike traveller", "traveller dies"));
  EXPECT_THAT(bob.Read(), HasSubstr("The Village Square"));
  EXPECT_THAT(bob("look me"), testing::Not(HasSubstr("bleeding")));
  EXPECT_THAT(world.AuditProblems(), testing::IsEmpty());
}

TEST_F(Fair, AnIllusionFoolsOthersUntilItIsDispelledOrEnds) {
  Guest& bob = world.Join("Bob", "fair");
  EXPECT_EQ(ann("disguise me as a wolf"), "You need a charm for that.");
  for (const char* line : {"take purse", "buy charm", "disguise me as a wolf"}) ann(line);
  EXPECT_NE(bob.Find("wolf"), nullptr);
  ann("dispel me");
  EXPECT_EQ(bob.Find("wolf"), nullptr);
  EXPECT_THAT(ann("disguise stall as sheep"), HasSubstr("crumbles to dust"));
  EXPECT_EQ(bob.Find("stall"), nullptr);
  world.Wait(seconds(121));
  EXPECT_NE(bob.Find("stall"), nullptr);
}

}  // namespace
}  // namespace umwelt
