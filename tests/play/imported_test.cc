// An imported world plays as it did in CircleMUD.
#include <chrono>
#include <filesystem>

#include <gmock/gmock.h>

#include "services/content/circle/importer.h"
#include "tests/play/playground.h"

namespace umwelt {
namespace {

// A city street, and north of it, in another zone, a tunnel with three rats in it.
std::filesystem::path ImportTown(const TempDir& folder) {
  folder.Put("lib/wld/1.wld",
             "#100\nStreet~\n~\n1 0 1\nD0\n~\n~\n0 -1 200\nS\n"
             "#200\nTunnel~\n~\n2 i 0\nD2\n~\n~\n0 -1 100\nS\n$\n");
  folder.Put("lib/mob/1.mob",
             "#100\nrat~\na rat~\n~\n~\nb 0 0 S\n1 2 3 1d1+1 1d1+1\n0 0\n8 8 0\n$\n");
  folder.Put("lib/obj/1.obj",
             "#100\ntocha~\numa tocha~\n~\n~\n12 0 a\n0 0 0 0\n1 0 0\n"
             "#101\nspada~\nl'antica spada~\n~\n~\n12 0 a\n0 0 0 0\n1 0 0\n$\n");
  folder.Put("lib/zon/1.zon", "#1\nTown~\n100 199 10 2\nO 0 100 9 100\nO 0 101 9 100\nS\n$\n");
  folder.Put("lib/zon/2.zon",
             "#2\nBelow~\n200 299 10 2\nM 0 100 9 200\nM 0 100 9 200\nM 0 100 9 200\nS\n$\n");
  EXPECT_THAT(ImportCircle({folder / "lib", folder / "world"}).errors, testing::IsEmpty());
  return folder / "world";
}

// A baker who sells buns and buys weapons, a rat with 7 gold, and in the cellar a troll.
std::filesystem::path ImportBakery(const TempDir& folder) {
  folder.Put("lib/wld/1.wld",
             "#100\nBakery~\n~\n1 0 0\nD5\n~\n~\n0 -1 101\nS\n#101\nCellar~\n~\n1 0 0\nS\n$\n");
  folder.Put("lib/mob/1.mob",
             "#100\nbaker~\nthe baker~\n~\n~\nb 0 0 S\n1 2 3 1d1+999 0d0+1\n0 0\n8 8 1\n"
             "#101\nrat~\na rat~\n~\n~\nb 0 0 S\n1 2 3 1d1+7 0d0+1\n7 0\n8 8 0\n"
             "#102\ntroll~\na troll~\n~\n~\nbf 0 0 S\n9 2 3 9d9+99 9d9+9\n0 0\n8 8 0\n$\n");
  folder.Put("lib/obj/1.obj",
             "#100\nbun~\na \"hot\" bun~\n~\n~\n19 0 a\n0 0 0 0\n1 40 0\n"
             "#101\nknife~\na knife~\n~\n~\n5 0 a\n0 1 4 0\n1 30 0\n$\n");
  folder.Put("lib/shp/1.shp",
             "CircleMUD v3.0 Shop File~\n#100~\n100\n-1\n1.5\n0.5\nWEAPON\n-1\n"
             "a~\nb~\nc~\nd~\ne~\nf~\ng~\n0\n2\n100\n0\n100\n-1\n0\n28\n0\n0\n$~\n");
  folder.Put("lib/zon/1.zon",
             "#1\nTown~\n100 199 10 2\nM 0 100 1 100\nM 0 101 1 100\nO 0 101 1 100\n"
             "M 0 102 1 101\nS\n$\n");
  EXPECT_THAT(ImportCircle({folder / "lib", folder / "world"}).errors, testing::IsEmpty());
  return folder / "world";
}

class ImportedBakery : public testing::Test {
 protected:
  std::string Fight(const std::string& foe, int rounds) {
    std::string read;
    ann_("walk to " + foe);
    world_.Wait(std::chrono::seconds(6));
    for (int round = 0; round < rounds; ++round, world_.Wait(std::chrono::seconds(2)))
      read += ann_("attack " + foe) + '\n';
    return read;
  }

  TempDir folder_;
  Playground world_{ImportBakery(folder_)};
  Guest& ann_ = world_.Join("Ann");
};

TEST_F(ImportedBakery, HasAKeeperWhoTradesButNotWithOneWhoHasStruckHim) {
  using testing::HasSubstr;
  EXPECT_EQ(ann_("list"), "For sale: a \"hot\" bun for 60 gold.");
  EXPECT_EQ(ann_("buy knife"), "That is not for sale here.");
  EXPECT_THAT(ann_("buy bun"), HasSubstr("You pay 60 gold."));
  EXPECT_EQ(ann_("buy bun"), "You do not have 60 gold.");
  EXPECT_THAT(ann_("sell bun"), HasSubstr("Nobody here wants"));
  ann_("take knife");
  EXPECT_THAT(ann_("sell knife"), HasSubstr("You get 15 gold."));
  EXPECT_EQ(ann_("gold"), "You have 55 gold.");
  Fight("baker", 1);
  EXPECT_THAT(ann_("list"), HasSubstr("You are not welcome here."));
}

TEST_F(ImportedBakery, HasAMobThatFightsBackDiesAndReturns) {
  using testing::HasSubstr;
  world_.Wait(std::chrono::minutes(1));
  EXPECT_EQ(ann_.Read(), "");
  EXPECT_THAT(Fight("rat", 12),
              testing::AllOf(HasSubstr("A rat attacks you."), HasSubstr("A rat dies."),
                             HasSubstr("You find 7 gold.")));
  EXPECT_THAT(world_.Contents("bakery-100"), testing::Not(testing::Contains("rat-101")));
  world_.Wait(std::chrono::minutes(10));
  EXPECT_THAT(world_.Contents("bakery-100"), testing::Contains("rat-101"));
}

TEST_F(ImportedBakery, HasAMobThatBeatsAPlayerWhoThenCannotFight) {
  ann_("down");
  world_.Wait(std::chrono::minutes(1));
  EXPECT_THAT(ann_.Read(), testing::HasSubstr("You reel, badly hurt."));
  EXPECT_THAT(ann_("attack troll"), testing::HasSubstr("too badly hurt to fight"));
  EXPECT_THAT(world_.tallies.script_notes, testing::IsEmpty());
}

class ImportedTown : public testing::Test {
 protected:
  TempDir folder_;
  Playground world_{ImportTown(folder_)};
};

TEST_F(ImportedTown, HasATunnelForTwoPlayersAndAnyMobs) {
  Guest& ann = world_.Join("Ann");
  Guest& bob = world_.Join("Bob");
  Guest& cat = world_.Join("Cat");
  for (Guest* guest : {&ann, &bob, &cat}) guest->Send("north");
  world_.Settle();
  EXPECT_THAT(world_.Contents("tunnel-200"),
              testing::UnorderedElementsAre("rat-100", "rat-100", "rat-100", "Ann", "Bob"));
  EXPECT_EQ(cat.outcome(), v1::OUTCOME_NO_ROOM);
  ann("south");
  EXPECT_THAT(cat("north"), testing::HasSubstr("Tunnel"));
}

TEST_F(ImportedTown, IsLitWellEnoughAtNightToKnowAFace) {
  world_.Wait(std::chrono::minutes(90));
  Guest& ann = world_.Join("Ann");
  world_.Join("Bob");
  EXPECT_THAT(ann("look"),
              testing::AllOf(testing::HasSubstr("lamplight"), testing::HasSubstr("Bob")));
}

TEST_F(ImportedTown, GivesNoSecondArticleToANameThatHasItsOwn) {
  Guest& ann = world_.Join("Ann");
  EXPECT_EQ(ann("take uma tocha"), "You take uma tocha.");
  EXPECT_EQ(ann("take spada"), "You take l'antica spada.");
  EXPECT_EQ(ann("i"), "You are carrying:\n  uma tocha\n  l'antica spada");
}

}  // namespace
}  // namespace umwelt
