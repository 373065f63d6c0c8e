#include "services/cluster/member/membership_store.h"

#include <gmock/gmock.h>

#include "loadtest/harness/postgres/private_postgres.h"
#include "services/store/open.h"

namespace umwelt::cluster {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

class MembershipStoreTest : public testing::Test {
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
    membership_store.emplace(url, std::make_shared<CommitHistory>());
    ASSERT_TRUE(membership_store->WhileJoining([] { return absl::OkStatus(); }).ok());
    a.contact.id = *membership_store->AddNode(a.contact);
    b.contact.id = *membership_store->AddNode(b.contact);
    Transfer(NodeId::kNone, a.contact.id);
  }

  void Transfer(NodeId from, NodeId to) {
    ASSERT_TRUE(membership_store->Transfer({{kShard, from, to}}).ok());
  }
  ShardRow Row() { return membership_store->Read()->shards.at(kShard); }
  void RunOut() { pg::Connection(url).Script("UPDATE cluster_nodes SET expires = now()"); }

  std::string url;
  std::unique_ptr<Store> store;
  std::optional<MembershipStore> membership_store;
  NodeReport a{.contact = {.name = "a"}};
  NodeReport b{.contact = {.name = "b"}};
};

TEST_F(MembershipStoreTest, AShardIsTransferredOnlyFromWhereItIs) {
  Transfer(NodeId::kNone, b.contact.id);
  EXPECT_EQ(Row().owner, a.contact.id);
  EXPECT_EQ(Row().since_move, Millis::max()) << "getting a first owner is no move";
  Transfer(a.contact.id, b.contact.id);
  Transfer(a.contact.id, a.contact.id);
  EXPECT_EQ(Row().owner, b.contact.id);
  EXPECT_LT(Row().since_move, Millis::max());

  ASSERT_TRUE(membership_store->Leave(a.contact.id).ok());
  Transfer(b.contact.id, a.contact.id);
  EXPECT_EQ(Row().owner, NodeId::kNone);
}

TEST_F(MembershipStoreTest, ANodeThatRenewsLateKeepsItsShardsUnlessItHasBeenEvicted) {
  ASSERT_TRUE(store->LoadShard(kShard).ok());
  EXPECT_THAT(*membership_store->Evict(), IsEmpty());
  RunOut();
  EXPECT_THAT(membership_store->Renew(a, 1)->epochs, ElementsAre(Pair(kShard, 1)));
  EXPECT_THAT(*membership_store->Evict(), ElementsAre("b"));

  ASSERT_TRUE(membership_store->Pin(kShard, a.contact.id).ok());
  RunOut();
  EXPECT_THAT(*membership_store->Evict(), ElementsAre("a"));
  a.draining = true;
  EXPECT_THAT(membership_store->Renew(a, 1)->epochs, IsEmpty());
  EXPECT_TRUE(membership_store->Read()->nodes.at(a.contact.id).draining);
  EXPECT_EQ(Row().owner, NodeId::kNone);
  EXPECT_EQ(Row().pinned_to, NodeId::kNone);
}

TEST_F(MembershipStoreTest, ANodeWithAnOlderRevisionDoesNotComeBack) {
  ASSERT_TRUE(membership_store->Leave(a.contact.id).ok());
  v1::World next = store->NewestRevision()->value().world;
  next.set_name("Another");
  ASSERT_TRUE(store->Publish(next).ok());
  EXPECT_EQ(membership_store->Renew(a, 1)->newest_revision, 2);
  EXPECT_FALSE(membership_store->Read()->nodes.contains(a.contact.id));
}

TEST_F(MembershipStoreTest, ARenewalDoesNotUndoADrain) {
  ASSERT_TRUE(membership_store->SetDraining(a.contact.id, true).ok());
  ASSERT_TRUE(membership_store->Renew(a, 1).ok());
  EXPECT_TRUE(membership_store->Read()->nodes.at(a.contact.id).draining);
}

TEST_F(MembershipStoreTest, ARateFollowsItsMeasurementsSlowly) {
  ASSERT_TRUE(membership_store->ReportRates({{kShard, 100}}).ok());
  EXPECT_EQ(Row().rate, 20);
  ASSERT_TRUE(membership_store->ReportRates({{kShard, 100}}).ok());
  EXPECT_EQ(Row().rate, 36);
}

}  // namespace
}  // namespace umwelt::cluster
