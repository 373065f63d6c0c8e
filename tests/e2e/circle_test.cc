// A large world that was written for another game.
#include <string>

#include <gmock/gmock.h>

#include "tests/e2e/client.h"

namespace umwelt {
namespace {

class Circle : public testing::Test {
 protected:
  void SetUp() override {
    const auto source = CircleWorld();
    if (!source) GTEST_SKIP() << "set UMWELT_CIRCLE_WORLD to CircleMUD's lib/world folder";
    const ProcessResult ending = Umwelt({"import", "circle", *source, world, "--json"});
    ASSERT_EQ(ending.status, 0) << ending.err;
    imported = FromJson<v1::ImportReport>(ending.out);
  }

  const TempDir dir;
  const std::string world = dir / "circle";
  v1::ImportReport imported;
};

TEST_F(Circle, IsImportedWhole) {
  EXPECT_EQ(imported.regions(), 27);
  EXPECT_EQ(imported.places(), 1688);
  EXPECT_EQ(imported.exits(), 3893);
  EXPECT_EQ(imported.dead_exits(), 26);
  EXPECT_EQ(imported.mob_kinds(), 529);
  EXPECT_EQ(imported.object_kinds(), 630);
  EXPECT_THAT(imported.creatures(), testing::AllOf(testing::Ge(1003), testing::Le(1009)));

  const ProcessResult checked = Umwelt({"check", world, "--json"});
  EXPECT_EQ(checked.status, 0) << checked.out;
  const auto report = FromJson<v1::CheckReport>(checked.out);
  EXPECT_EQ(report.places(), imported.places());
  EXPECT_EQ(report.exits(), imported.exits());
  EXPECT_EQ(report.creatures(), imported.creatures());
}

TEST_F(Circle, TwoPeoplePlayTogether) {
  Server server(world);
  server.Start();
  Client ann(server, server.Token("Ann"));
  EXPECT_EQ(ann.place, "The Temple Of Midgaard");
  const std::string home = server.Inspect("Ann").shard();

  for (const char* way : {"s", "s", "e", "e", "e", "e", "e"})
    ASSERT_EQ(ann.Do(way), v1::OUTCOME_OK);
  EXPECT_NE(server.Inspect("Ann").shard(), home);
  for (const char* way : {"w", "w", "w", "w", "w", "n", "n"})
    ASSERT_EQ(ann.Do(way), v1::OUTCOME_OK);
  EXPECT_EQ(ann.place, "The Temple Of Midgaard");

  ann.percepts.clear();
  const ProcessResult bob = server.Play("Bob", "say Have some bread\ngive bread to Ann\n");
  ASSERT_EQ(bob.status, 0) << bob.err;
  EXPECT_EQ(ann.AwaitEvent("say").words(), "Have some bread");
  EXPECT_THAT(server.Contents("Ann"), testing::Contains(testing::StartsWith("bread")).Times(2))
      << bob.out;

  EXPECT_EQ(server.Stop().status, 0);
  EXPECT_THAT(server.Audit().problems(), testing::IsEmpty());
}

TEST_F(Circle, LivesWithNobodyLoggedIn) {
  const auto simulate = [&](const char* seed) {
    return FromJson<v1::SimulationReport>(
        Umwelt({"simulate", world, "--seconds=120", "--seed", seed, "--json"}).out);
  };
  const v1::SimulationReport report = simulate("1");
  EXPECT_GT(report.brain_cycles(), report.creatures());
  EXPECT_EQ(simulate("1").digest(), report.digest());
  EXPECT_NE(simulate("2").digest(), report.digest());
}

}  // namespace
}  // namespace umwelt
