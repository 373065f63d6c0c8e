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
