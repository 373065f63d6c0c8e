#include <memory>

#include <gtest/gtest.h>

#include "loadtest/harness/files.h"
#include "services/cluster/node.h"
#include "services/content/loader.h"
#include "services/store/open.h"

namespace umwelt {
namespace {

class ShardTableTest : public testing::Test {
 protected:
  static constexpr ShardId kOnly{1};

  void SetUp() override {
    dir_.Put("world.yaml", R"(
format: 1
name: Cell
playable: [{kind: human, start: cell}]
places:
  cell: {description: Four walls.}
)");
    auto node = Node::Start("test", LoadWorld(dir_.path()).world, writer_, meter_,
                            {.scheduler = RuntimeOptions::Scheduler::kVirtual});
    ASSERT_TRUE(node.ok()) << node.status();
    node_ = *std::move(node);
  }

  Node& node() { return *node_; }
  ShardTable& shards() { return node_->shards(); }
  void Wait(Millis span) { node_->runtime().Advance(span); }
  void Break() { shards().Discard({kOnly, shards().EpochOf(kOnly)}, "a test broke it"); }

  // Retries as a node does, and returns how long the shard stayed down.
  Millis Recover() {
    Millis down(0);
    while (node().loader().LoadAssigned().ok() && !shards().Health().ok()) {
      Wait(ShardTable::kRetryInterval);
      down += ShardTable::kRetryInterval;
    }
    return down;
  }

 private:
  TempDir dir_;
  Meter meter_;
  Writer writer_{*OpenStore(":memory:", Access::kServe), Writer::Mode::kInline, meter_};
  std::unique_ptr<Node> node_;
};

TEST_F(ShardTableTest, AShardThatKeepsFailingIsLoadedLessAndLessOften) {
  for (const int seconds : {0, 0, 0, 2, 4, 8, 16, 32, 60, 60}) {
    Break();
    EXPECT_EQ(Recover().count(), seconds * 1000);
  }
  Wait(ShardTable::kMaxRetryDelay);
  Break();
  EXPECT_EQ(Recover().count(), 0);
}

TEST_F(ShardTableTest, ThoseWhoGaveUpWaitingForAShardAreForgotten) {
  Break();
  const auto calls = std::make_shared<int>(0);
  const auto patient = std::make_shared<int>();
  for (int i = 0; i < 100; ++i) {
    node().router().WhenReachable(kOnly, std::make_shared<int>(), [calls] { ++*calls; });
  }
  node().router().WhenReachable(kOnly, patient, [calls] { ++*calls; });
  EXPECT_EQ(calls.use_count(), 2);
  Recover();
  EXPECT_EQ(*calls, 1);
}

}  // namespace
}  // namespace umwelt
