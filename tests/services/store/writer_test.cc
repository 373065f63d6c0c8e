#include "services/store/core/writer.h"

#include <atomic>
#include <future>
#include <map>
#include <thread>

#include <gmock/gmock.h>

#include "loadtest/harness/files.h"
#include "tests/services/store/fixtures.h"

namespace umwelt {
namespace {

using absl::StatusCode;
using testing::ElementsAre;

constexpr Millis kAmpleTimeout{60'000};

struct WriterMeter final : Meter {
  void Count(Counter counter, uint64_t amount) override {
    (counter == Counter::kRowsWritten ? rows : retries) += amount;
  }
  void Adjust(Gauge /*gauge*/, int64_t change) override { queued += change; }
  void Observe(Timing /*timing*/, Seconds /*time*/) override { ++commits; }

  std::atomic<uint64_t> rows, retries, commits;
  std::atomic<int64_t> queued;
};

class WriterTest : public testing::TestWithParam<Writer::Mode> {
 protected:
  Write Loaf(uint64_t id) const {
    return {.fence = served.village, .puts = {RowOf(id, "loaf", kInn)}};
  }
  Journal::Committed Record(int mark) {
    return [this, mark](const auto&) { order.push_back(mark); };
  }
  void Drain() { ASSERT_THAT(writer.Drain(kAmpleTimeout), IsOk()); }
  std::vector<uint64_t> StoredIds() { return Ids(writer.Call(AllRows)); }

  // Keeps the writer's thread busy until the promise is set or destroyed.
  std::promise<void> BlockWriter() {
    std::promise<void> release;
    writer.Post([released = release.get_future().share()](Store&) { released.wait(); });
    return release;
  }

  TempDir folder;
  Served served{folder / "w.db"};
  WriterMeter meter;
  std::vector<int> order;
  std::vector<absl::Status> reported;
  Writer writer{std::move(served.store), GetParam(), meter};
};

using ThreadedWriterTest = WriterTest;
using InlineWriterTest = WriterTest;

std::string ModeName(const testing::TestParamInfo<Writer::Mode>& mode) {
  return mode.param == Writer::Mode::kInline ? "Inline" : "Threaded";
}
INSTANTIATE_TEST_SUITE_P(Modes, WriterTest,
                         testing::Values(Writer::Mode::kThreaded, Writer::Mode::kInline), ModeName);
INSTANTIATE_TEST_SUITE_P(Modes, ThreadedWriterTest, testing::Values(Writer::Mode::kThreaded),
                         ModeName);
INSTANTIATE_TEST_SUITE_P(Modes, InlineWriterTest, testing::Values(Writer::Mode::kInline), ModeName);

TEST_P(WriterTest, AnswersOnceAWriteIsDurable) {
  std::vector<uint64_t> seen;
  writer.Submit(Loaf(10), [&](const auto&) {
    seen = Ids(AllRows(*Must(OpenStore(folder / "w.db", Access::kRead))));
  });
  Drain();
  EXPECT_THAT(seen, ElementsAre(10));
  EXPECT_EQ(meter.rows, 1);
  EXPECT_EQ(meter.queued, 0);
}

TEST_P(WriterTest, KeepsWritesBarriersAndPostsInOrder) {
  Write lazy = Loaf(10);
  lazy.lazy = true;
  writer.Submit(lazy, Record(1));
  writer.Submit({.fence = served.village}, Record(2));
  writer.Post([&](Store& store) { order.push_back(static_cast<int>(AllRows(store).back().id())); });
  writer.Submit(Loaf(11), nullptr);
  writer.Submit({}, Record(3));
  Drain();
  EXPECT_THAT(order, ElementsAre(1, 2, 10, 3));
  EXPECT_EQ(meter.commits, 2);
}

TEST_P(WriterTest, ACallbackMaySubmitAndPost) {
  writer.Submit(Loaf(10), [&](const auto&) {
    writer.Post([&](Store&) { order.push_back(2); });
    writer.Submit(Loaf(11), Record(3));
    order.push_back(1);
  });
  Drain();
  Drain();
  EXPECT_THAT(order, ElementsAre(1, 2, 3));
}

TEST_P(WriterTest, ReturnsWhatWasClaimed) {
  std::vector<uint64_t> claimed;
  writer.Submit(
      {.fence = served.village, .puts = {RowOf(10, "loaf", kGlade, kWood, v1::PRESENCE_ARRIVING)}},
      nullptr);
  writer.Submit({.fence = served.wood, .claim = Claim{EntityId{10}, kGlade}},
                [&](const auto& rows) { claimed = Ids(rows); });
  Drain();
  EXPECT_THAT(claimed, ElementsAre(10));
}

TEST_P(WriterTest, AWriteThatFailsAloneFencesOffItsTokenAndNoOther) {
  writer.Watch({.fenced_off = [&](FencingToken fence, const absl::Status& why) {
    EXPECT_EQ(fence.shard, kVillage);
    reported.push_back(why);
  }});
  writer.Submit(Loaf(10), Record(10));
  writer.Submit(Loaf(0), Record(0));
  writer.Submit(Loaf(11), Record(11));
  Drain();
  writer.Submit(Loaf(12), Record(12));
  writer.Submit({.fence = served.wood, .puts = {RowOf(13, "loaf", kGlade, kWood)}}, Record(13));
  served.village = Must(writer.Call([](Store& store) { return store.LoadShard(kVillage); })).fence;
  writer.Submit(Loaf(14), Record(14));

  EXPECT_THAT(StoredIds(), ElementsAre(10, 13, 14));
  EXPECT_THAT(order, ElementsAre(10, 13, 14));
  EXPECT_THAT(reported, ElementsAre(Fails(StatusCode::kInvalidArgument, "cannot be stored")));
  EXPECT_EQ(meter.queued, 0);
}

TEST_P(WriterTest, SurvivesAFullDiskAndLosesNothing) {
  writer.Watch({.health_changed = [&](const absl::Status& status) { reported.push_back(status); }});
  writer.Submit(Loaf(10), Record(10));
  Drain();
  {
    const FullDisk full(std::filesystem::file_size(folder / "w.db-wal"));
    for (const int id : {11, 12, 13}) writer.Submit(Loaf(id), Record(id));
    while (meter.retries < 3) EXPECT_FALSE(writer.Drain(Millis(10)).ok());

    EXPECT_THAT(writer.Drain(Millis(1)), Fails(StatusCode::kUnavailable, "3 writes"));
    EXPECT_THAT(writer.Health(), Fails(StatusCode::kUnavailable, "full"));
    EXPECT_TRUE(writer.Backlogged());
    EXPECT_THAT(StoredIds(), ElementsAre(10));
    EXPECT_THAT(order, ElementsAre(10));
    EXPECT_EQ(meter.queued, 3);
  }
  Drain();
  EXPECT_THAT(order, ElementsAre(10, 11, 12, 13));
  EXPECT_THAT(StoredIds(), ElementsAre(10, 11, 12, 13));
  EXPECT_THAT(reported, ElementsAre(Fails(StatusCode::kUnavailable, "full"), IsOk()));
  EXPECT_THAT(writer.Health(), IsOk());
  EXPECT_FALSE(writer.Backlogged());
}

TEST_P(WriterTest, SkipsNothingWhateverTheError) {
  Tamper(folder / "w.db", "ALTER TABLE entities RENAME TO misplaced");
  writer.Submit(Loaf(10), Record(10));
  writer.Call([](Store&) {});
  EXPECT_THAT(writer.Health(), Fails(StatusCode::kInternal, "no such table"));
  Tamper(folder / "w.db", "ALTER TABLE misplaced RENAME TO entities");
  Drain();
  EXPECT_THAT(StoredIds(), ElementsAre(10));
}

TEST_P(WriterTest, TakesWritesFromManyThreads) {
  constexpr int kEach = 50;
  const auto submit = [&](int first) {
    for (int id = first; id < first + kEach; ++id) writer.Submit(Loaf(id), Record(id));
  };
  {
    const std::jthread one(submit, 100);
    const std::jthread other(submit, 200);
  }
  Drain();
  std::map<int, int> next = {{100, 100}, {200, 200}};
  for (const int id : order) EXPECT_EQ(id, next[id - (id % 100)]++);
  EXPECT_EQ(std::ssize(order), 2 * kEach);
}

TEST_P(ThreadedWriterTest, WhatWaitsSharesOneCommit) {
  std::promise<void> release = BlockWriter();
  for (int id = 1; id <= 100; ++id) writer.Submit(Loaf(id), nullptr);
  release.set_value();
  Drain();
  EXPECT_EQ(meter.commits, 1);
  EXPECT_EQ(meter.rows, 100);
}

TEST_P(ThreadedWriterTest, ManyRowsAreABacklogAndAreCommittedInParts) {
  std::promise<void> release = BlockWriter();
  for (size_t id = 1; id <= Writer::kBacklogRows; ++id) writer.Submit(Loaf(id), nullptr);
  EXPECT_FALSE(writer.Backlogged());
  writer.Submit(Loaf(1), nullptr);
  EXPECT_TRUE(writer.Backlogged());
  release.set_value();
  Drain();
  EXPECT_FALSE(writer.Backlogged());
  EXPECT_GT(meter.commits, 1);
}

TEST_P(ThreadedWriterTest, ALazyWriteIsCommittedThoughNobodyWaits) {
  Write lazy = Loaf(10);
  lazy.lazy = true;
  const auto made = std::make_shared<std::promise<void>>();
  writer.Submit(lazy, [made](const auto&) { made->set_value(); });
  EXPECT_EQ(made->get_future().wait_for(kAmpleTimeout), std::future_status::ready);
}

TEST_P(ThreadedWriterTest, ABackupDoesNotWaitForTheWriter) {
  const std::promise<void> release = BlockWriter();
  EXPECT_THAT(writer.Backup(folder / "copy.db"), IsOk());
}

TEST_P(InlineWriterTest, EvenALazyWriteIsMadeAtOnce) {
  Write lazy = Loaf(10);
  lazy.lazy = true;
  writer.Submit(lazy, Record(10));
  EXPECT_THAT(order, ElementsAre(10));
}

}  // namespace
}  // namespace umwelt
