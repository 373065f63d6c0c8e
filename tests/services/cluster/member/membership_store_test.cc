#include "services/cluster/member/membership_store.h"

#include <gmock/gmock.h>

#include "services/store/open.h"
#include "loadtest/harness/postgres/private_postgres.h"

namespace umwelt::cluster {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

class RosterTest : public testing::Test {
 protected:
  static constexpr ShardId kShard{1};

  void SetUp() override {
    if (!PrivatePostgres::Installed()) GTEST_SKIP() << "PostgreSQL is not installed";
    url = PrivatePostgres::Shared().NewDatabase();
    store = *OpenStore(url, Access::kServe);
    v1::World world;
    world.set_format(1);
    world.add_regions()->set_key("only");
    ASSERT_TRUE(store->Publish(world).ok());
    roster.emplace(url, std::make_shared<History>());
    ASSERT_TRUE(roster->WhileJoining([] { return absl::OkStatus(); }).ok());
    a.contact.id = *roster->Enrol(a.contact);
    b.contact.id = *roster->Enrol(b.contact);
    Transfer(NodeId::kNone, a.contact.id);
  }

  void Transfer(NodeId from, NodeId to) {
    ASSERT_TRUE(roster->Transfer({{kShard, from, to}}).ok());
  }
  ShardRow Row() { return roster->Read()->shards.at(kShard); }
  void RunOut() { pg::Connection(url).Script("UPDATE cluster_nodes SET expires = now()"); }

  std::string url;
  std::unique_ptr<Store> store;
  std::optional<Roster> roster;
  Bulletin a{.contact = {.name = "a"}};
  Bulletin b{.contact = {.name = "b"}};
};

TEST_F(RosterTest, AShardIsTransferredOnlyFromWhereItIs) {
  Transfer(NodeId::kNone, b.contact.id);
  EXPECT_EQ(Row().owner, a.contact.id);
  EXPECT_EQ(Row().since_move, Millis::max()) << "being housed is no move";
  Transfer(a.contact.id, b.contact.id);
  Transfer(a.contact.id, a.contact.id);
  EXPECT_EQ(Row().owner, b.contact.id);
  EXPECT_LT(Row().since_move, Millis::max());

  ASSERT_TRUE(roster->Leave(a.contact.id).ok());
  Transfer(b.contact.id, a.contact.id);
  EXPECT_EQ(Row().owner, NodeId::kNone);
}

TEST_F(RosterTest, ANodeThatRenewsLateKeepsItsShardsUnlessItHasBeenEvicted) {
  ASSERT_TRUE(store->LoadShard(kShard).ok());
  EXPECT_THAT(*roster->Evict(), IsEmpty());
  RunOut();
  EXPECT_THAT(roster->Renew(a, 1)->epochs, ElementsAre(Pair(kShard, 1)));
  EXPECT_THAT(*roster->Evict(), ElementsAre("b"));

  ASSERT_TRUE(roster->Pin(kShard, a.contact.id).ok());
  RunOut();
  EXPECT_THAT(*roster->Evict(), ElementsAre("a"));
  a.draining = true;
  EXPECT_THAT(roster->Renew(a, 1)->epochs, IsEmpty());
  EXPECT_TRUE(roster->Read()->nodes.at(a.contact.id).draining);
  EXPECT_EQ(Row().owner, NodeId::kNone);
  EXPECT_EQ(Row().pinned_to, NodeId::kNone);
}

TEST_F(RosterTest, ANodeWithAnOlderRevisionDoesNotComeBack) {
  ASSERT_TRUE(roster->Leave(a.contact.id).ok());
  v1::World next = store->NewestRevision()->value().world;
  next.set_name("Another");
  ASSERT_TRUE(store->Publish(next).ok());
  EXPECT_EQ(roster->Renew(a, 1)->newest_revision, 2);
  EXPECT_FALSE(roster->Read()->nodes.contains(a.contact.id));
}

TEST_F(RosterTest, ARenewalDoesNotUndoADrain) {
  ASSERT_TRUE(roster->SetDraining(a.contact.id, true).ok());
  ASSERT_TRUE(roster->Renew(a, 1).ok());
  EXPECT_TRUE(roster->Read()->nodes.at(a.contact.id).draining);
}

TEST_F(RosterTest, ARateFollowsItsMeasurementsSlowly) {
  ASSERT_TRUE(roster->ReportRates({{kShard, 100}}).ok());
  EXPECT_EQ(Row().rate, 20);
  ASSERT_TRUE(roster->ReportRates({{kShard, 100}}).ok());
  EXPECT_EQ(Row().rate, 36);
}

}  // namespace
}  // namespace umwelt::cluster
