// A builder changes the world of a cluster. The drills do so under load.
#include "tests/e2e/cluster/cluster.h"

namespace umwelt {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::Property;

using Reloads = ClusterTest;

TEST_F(Reloads, ReachEveryNodeAndKeepItsPlayers) {
  AddThree();
  Client ann(nodes[1], nodes[0].Token("Ann"));
  Client bob(nodes[0], TokenIn(nodes[0], "Bob", "mill"));
  ASSERT_EQ(ann.Do("take ruby"), v1::OUTCOME_OK);
  std::filesystem::remove(world / "mill.yaml");
  world.Put("farm.yaml", "places: {barn: {exits: {east: hall}, population: [ruby]}}");
  world.Put("yard.yaml",
            "places: {yard: {size: [1, 1], exits: {west: {to: hall, door: gate}, east: barn}, "
            "population: [{kind: wire, channel: line}]}}");
  EXPECT_THAT(nodes[2].Admin({"reload"}).err, HasSubstr("3 entities (1 character)"));

  world.Put("world.yaml",
            ReadWholeFile(world / "world.yaml") + "removed: {regions: {mill: barn}}\n");
  const ProcessResult reloaded = nodes[2].Admin({"reload"});
  ASSERT_EQ(reloaded.status, 0) << reloaded.out << reloaded.err;
  EXPECT_EQ(bob.Do("take ruby"), v1::OUTCOME_OK);
  for (const char* line : {"east", "east", "drop ruby"}) EXPECT_EQ(ann.Do(line), v1::OUTCOME_OK);
  EXPECT_EQ(nodes[0].Inspect("Ann").place(), "barn");
  EXPECT_THAT(StatusAt(nodes[0]).nodes(), Each(Property(&v1::NodeStatus::revision, 2)));
  for (const Server& node : nodes) {
    EXPECT_EQ(node.Metric("umwelt_world_revision"), 2);
    EXPECT_EQ(node.Metric("umwelt_shard_failures_total"), 0);
  }
  EXPECT_EQ(Umwelt({"audit", "--store", url}).status, 0);
}

TEST_F(Reloads, AreAdoptedByANodeThatSleptThroughOne) {
  AddThree();
  Client ann(nodes[1], nodes[0].Token("Ann"));
  nodes[1].process().Signal(SIGSTOP);
  world.Put("attic.yaml", "{kinds: {lute: {is: item}}, places: {attic: {population: [lute]}}}");
  EXPECT_THAT(nodes[0].Admin({"reload"}).out, HasSubstr("catch up by itself: node \"yard\""));
  nodes[1].process().Signal(SIGCONT);

  ASSERT_TRUE(Eventually([&] { return nodes[0].Admin({"move", "attic", "yard"}).status == 0; }));
  ASSERT_EQ(nodes[1].Admin({"teleport", "Ann", "attic"}).status, 0);
  EXPECT_EQ(ann.Do("take lute"), v1::OUTCOME_OK);
}

TEST_F(Reloads, AreMadeOnceThoughEveryNodeWatches) {
  for (const char* name : {"first", "second", "third"}) Add(name, {"--watch"});
  world.Put("attic.yaml", "places: {attic: {}}");
  ASSERT_TRUE(Eventually([&] { return !PlacementAt(nodes[0])["attic"].empty(); }));
  for (Server& node : nodes) {
    EXPECT_TRUE(Eventually([&] { return node.Metric("umwelt_world_revision") == 2; }));
  }
}

TEST_F(Reloads, ShowWhichNodesAreLeftWithOtherFiles) {
  const Server& first = Add("first");
  const TempDir own;
  std::filesystem::copy(world.path(), own.path());
  Server second(own.path());
  second.Start(Serving(second, "second"));
  world.Put("attic.yaml", "places: {attic: {}}");
  ASSERT_EQ(first.Admin({"reload"}).status, 0);
  EXPECT_TRUE(Eventually([&] { return second.Metric("umwelt_world_files_differ") == 1; }));
  EXPECT_EQ(first.Metric("umwelt_world_files_differ"), 0);
  own.Put("attic.yaml", "places: {attic: {}}");
  EXPECT_TRUE(Eventually([&] { return second.Metric("umwelt_world_files_differ") == 0; }));
}

}  // namespace
}  // namespace umwelt
