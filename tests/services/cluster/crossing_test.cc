// A session is told where its character has gone, and asks the store only if that fails.
#include <memory>
#include <string>
#include <string_view>
#include <tuple>

#include <gmock/gmock.h>
#include <sqlite3.h>

#include "tests/services/cluster/two_nodes.h"

namespace umwelt {
namespace {

using testing::HasSubstr;

// Counts the queries that are no part of a write, such as those of Store::Locate, in each SQLite
// database that is opened while it lives.
class StoreReadCounter {
 public:
  StoreReadCounter() { sqlite3_auto_extension(reinterpret_cast<void (*)()>(&Install)); }
  ~StoreReadCounter() { sqlite3_cancel_auto_extension(reinterpret_cast<void (*)()>(&Install)); }

  static inline int store_reads = 0;

 private:
  static int Install(sqlite3* db, char** /*error*/, const sqlite3_api_routines* /*api*/) {
    const auto trace = [](unsigned, void*, void* raw, void*) {
      auto* statement = static_cast<sqlite3_stmt*>(raw);
      const bool writing =
          sqlite3_txn_state(sqlite3_db_handle(statement), nullptr) == SQLITE_TXN_WRITE;
      const std::string_view sql = sqlite3_sql(statement);
      if (!writing && sql.find("SELECT") != std::string_view::npos) ++store_reads;
      return 0;
    };
    return sqlite3_trace_v2(db, SQLITE_TRACE_STMT, trace, nullptr);
  }
};

class Crossings : public StoreReadCounter, public TwoNodes {
 protected:
  // Ann starts in the hall, with her stream on that node.
  void Start(int node) {
    ann = Join(node, "Ann", "hall");
    store_reads = 0;
  }

  // Sends a command that takes Ann to the yard, and another right behind it.
  void ExpectCrossingBy(const std::string& line) {
    ann->text.clear();
    ann->Send(line);
    EXPECT_THAT(Do(*ann, "take loaf"), HasSubstr("You take the loaf."));
    ASSERT_EQ(ann->results.size(), 2);
    for (const int i : {0, 1}) {
      EXPECT_EQ(ann->results[i].command_id(), i + 1);
      EXPECT_EQ(ann->results[i].outcome(), v1::OUTCOME_OK);
    }
  }

  std::shared_ptr<RecordingStream> ann;
};

enum class Layout { kOneNode, kStreamAtSource, kStreamAtDestination };

class OrdinaryCrossings : public Crossings,
                          public testing::WithParamInterface<std::tuple<Layout, const char*>> {
 protected:
  void SetUp() override {
    Crossings::SetUp();
    const Layout layout = std::get<Layout>(GetParam());
    if (layout == Layout::kOneNode) Assign(0, {shards[0], shards[1]});
    Start(layout == Layout::kStreamAtDestination ? 1 : 0);
  }
};

INSTANTIATE_TEST_SUITE_P(Each, OrdinaryCrossings,
                         testing::Combine(testing::Values(Layout::kOneNode, Layout::kStreamAtSource,
                                                          Layout::kStreamAtDestination),
                                          testing::Values("east", "blink", "perish")));

TEST_P(OrdinaryCrossings, NeitherReadTheStoreNorResendTheCommand) {
  tamper = [](v1::PeerMessage& message) {
    for (const v1::Command& resent : message.attach().unanswered()) EXPECT_NE(resent.id(), 1);
  };
  ExpectCrossingBy(std::get<const char*>(GetParam()));
  EXPECT_EQ(store_reads, 0);
}

TEST_P(OrdinaryCrossings, GiveTheResultAfterTheViewOfTheNewPlace) {
  Do(*ann, std::get<const char*>(GetParam()));
  ASSERT_EQ(ann->results.size(), 1);
  EXPECT_THAT(ann->text_at_last_result, HasSubstr("Exits: west"));
}

TEST_F(Crossings, AnOperatorsTeleportRepeatsNoResult) {
  Start(1);
  Do(*ann, "say Hello");
  v1::TeleportRequest request;
  request.set_subject("Ann");
  request.set_place("yard");
  ASSERT_TRUE(nodes[0]->Admin<v1::TeleportResponse>(request).ok());
  store_reads = 0;
  EXPECT_THAT(Do(*ann, "take loaf"), HasSubstr("You take the loaf."));
  EXPECT_EQ(store_reads, 0);
  ASSERT_EQ(ann->results.size(), 2);
  EXPECT_EQ(ann->results[1].command_id(), 2);
}

TEST_F(Crossings, TheStoreIsAskedIfAnOlderPeerGivesNoDestination) {
  Start(1);
  tamper = [](v1::PeerMessage& message) {
    if (message.has_detached()) message.mutable_detached()->Clear();
  };
  ExpectCrossingBy("east");
  EXPECT_GT(store_reads, 0);
}

TEST_F(Crossings, TheStoreIsAskedIfTheCharacterIsNotAtTheDestination) {
  Start(1);
  tamper = [this](v1::PeerMessage& message) {
    if (message.detached().place() == 0) return;
    message.mutable_detached()->set_shard(Raw(shards[0]));
    message.mutable_detached()->set_place(Raw(PlaceId("hall")));
  };
  ExpectCrossingBy("east");
  EXPECT_GT(store_reads, 0);
}

TEST_F(Crossings, TheStoreIsAskedIfAReloadHasRemovedTheDestinationsShard) {
  Start(1);
  tamper = [](v1::PeerMessage& message) {
    if (message.detached().place() != 0) message.mutable_detached()->set_shard(99);
  };
  ExpectCrossingBy("east");
  EXPECT_GT(store_reads, 0);
}

TEST_F(Crossings, TheResultWaitsForADestinationThatIsDown) {
  Start(0);
  ASSERT_TRUE(nodes[1]->loader().Unload({shards[1]}, Millis(0)));
  Do(*ann, "blink");
  EXPECT_THAT(ann->results, testing::IsEmpty());
  Assign(1, {shards[1]});
  EXPECT_THAT(Do(*ann, "take loaf"), HasSubstr("You take the loaf."));
  ASSERT_EQ(ann->results.size(), 2);
  EXPECT_EQ(ann->results[0].outcome(), v1::OUTCOME_OK);
}

}  // namespace
}  // namespace umwelt
