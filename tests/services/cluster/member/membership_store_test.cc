// What PostgreSQL's tables must do, and so the simulator's too.
#include <gmock/gmock.h>

#include "actors/platform/clock.h"
#include "actors/platform/threads.h"
#include "loadtest/harness/postgres/private_postgres.h"
#include "loadtest/harness/process.h"
#include "loadtest/simulator/database/database.h"
#include "services/cluster/member/postgres_membership.h"
#include "services/cluster/member/timing.h"
#include "services/store/open.h"

namespace umwelt::cluster {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using testing::Pair;

class MembershipContract : public testing::TestWithParam<std::string> {
 protected:
  static constexpr ShardId kShard{1};

  void SetUp() override {
    if (GetParam() == "Postgres") {
      if (!PrivatePostgres::Installed()) GTEST_SKIP() << "PostgreSQL is not installed";
      url = PrivatePostgres::Shared().NewDatabase();
    }
    store = url.empty() ? OpenSimulatedStore(simulated_, std::make_unique<sim::DatabaseLink>())
                        : *OpenStore(url, Access::kServe);
    v1::World world;
    world.set_format(1);
    world.add_regions()->set_key("only");
    ASSERT_TRUE(store->Publish(world).ok());
    tables = Connect();
    ASSERT_TRUE(tables->WhileJoining([this] { return tables->ListShards(); }).ok());
    a.contact.id = NodeId{1};
    b.contact.id = NodeId{2};
    ASSERT_TRUE(tables->AddNode(a.contact).ok());
    ASSERT_TRUE(tables->AddNode(b.contact).ok());
    Transfer(NodeId::kNone, a.contact.id);
  }

  std::unique_ptr<MembershipStore> Connect() {
    if (!url.empty()) return std::make_unique<PostgresMembership>(url, history);
    return OpenSimulatedMembership(simulated_, std::make_unique<sim::DatabaseLink>(), history);
  }

  void Transfer(NodeId from, NodeId to) const {
    ASSERT_TRUE(tables->Transfer({{kShard, from, to}}).ok());
  }
  ShardRow Row() const { return tables->Read()->shards.at(kShard); }
  Eviction EvictionOf(const NodeReport& node, bool only_if_disconnected = false) const {
    const NodeId id = node.contact.id;
    return {id, tables->Read()->nodes.at(id).renewals, only_if_disconnected};
  }

 private:
  sim::DatabaseObserver nobody_;
  sim::Database simulated_{WallTime, nobody_};

 protected:
  std::string url;
  std::shared_ptr<CommitHistory> history = std::make_shared<CommitHistory>();
  std::unique_ptr<Store> store;
  std::unique_ptr<MembershipStore> tables;
  NodeReport a{.contact = {.name = "a"}};
  NodeReport b{.contact = {.name = "b"}};
};

INSTANTIATE_TEST_SUITE_P(Backends, MembershipContract, testing::Values("Postgres", "Simulated"),
                         [](const auto& backend) { return backend.param; });

TEST_P(MembershipContract, AShardIsTransferredOnlyFromWhereItIs) {
  Transfer(NodeId::kNone, b.contact.id);
  EXPECT_EQ(Row().owner, a.contact.id);
  EXPECT_EQ(Row().since_move, Millis::max()) << "getting a first owner is no move";
  Transfer(a.contact.id, b.contact.id);
  Transfer(a.contact.id, a.contact.id);
  EXPECT_EQ(Row().owner, b.contact.id);
  EXPECT_LT(Row().since_move, Millis::max());
  ASSERT_TRUE(tables->Leave(a.contact.id).ok());
  Transfer(b.contact.id, a.contact.id);
  EXPECT_EQ(Row().owner, NodeId::kNone);
}

TEST_P(MembershipContract, ANodeThatRenewsLateKeepsItsShardsUnlessItHasBeenEvicted) {
  ASSERT_TRUE(store->LoadShard(kShard).ok());
  const Eviction too_late = EvictionOf(a);
  const Renewal renewal = *tables->Renew(a, 1);
  EXPECT_THAT(renewal.epochs, ElementsAre(Pair(kShard, 1)));
  EXPECT_THAT(renewal.counts, ElementsAre(Pair(a.contact.id, 1), Pair(b.contact.id, 0)));
  EXPECT_EQ(*tables->Evict(too_late), std::nullopt);

  ASSERT_TRUE(tables->Pin(kShard, a.contact.id).ok());
  EXPECT_EQ(Row().pinned_to, a.contact.id);
  const Eviction in_time = EvictionOf(a);
  EXPECT_EQ(*tables->Evict(in_time), "a");
  a.draining = true;
  EXPECT_THAT(tables->Renew(a, 1)->epochs, IsEmpty());
  EXPECT_TRUE(tables->Read()->nodes.at(a.contact.id).draining);
  EXPECT_EQ(Row().owner, NodeId::kNone);
  EXPECT_EQ(Row().pinned_to, NodeId::kNone);
  EXPECT_GT(EvictionOf(a).renewals, in_time.renewals);
}

TEST_P(MembershipContract, ANodeIsDisconnectedOnceTheConnectionThatItRenewedOnHasEnded) {
  std::unique_ptr<MembershipStore> own = Connect();
  ASSERT_TRUE(own->Renew(a, 1).ok());
  const Eviction eviction = EvictionOf(a, /*only_if_disconnected=*/true);
  EXPECT_EQ(*tables->Evict(eviction), std::nullopt);
  own.reset();
  EXPECT_TRUE(Eventually([&] { return *tables->Evict(eviction) == "a"; }));
  EXPECT_THAT(tables->Read()->nodes, ElementsAre(Key(b.contact.id)));
}

TEST_P(MembershipContract, ANodeWithAnOlderRevisionDoesNotComeBack) {
  ASSERT_TRUE(tables->Leave(a.contact.id).ok());
  v1::World next = store->NewestRevision()->value().world;
  next.set_name("Another");
  ASSERT_TRUE(store->Publish(next).ok());
  EXPECT_EQ(tables->Renew(a, 1)->newest_revision, 2);
  EXPECT_FALSE(tables->Read()->nodes.contains(a.contact.id));
}

TEST_P(MembershipContract, ARenewalDoesNotUndoADrain) {
  ASSERT_TRUE(tables->SetDraining(a.contact.id, true).ok());
  ASSERT_TRUE(tables->Renew(a, 1).ok());
  EXPECT_TRUE(tables->Read()->nodes.at(a.contact.id).draining);
}

TEST_P(MembershipContract, ARateFollowsItsMeasurementsSlowly) {
  ASSERT_TRUE(tables->ReportRates({{kShard, 100}}).ok());
  EXPECT_EQ(Row().rate, 20);
  ASSERT_TRUE(tables->ReportRates({{kShard, 100}}).ok());
  EXPECT_EQ(Row().rate, 36);
}

TEST_P(MembershipContract, ARenewalLearnsOfOthersCommitsAndFailsIfOneIsGone) {
  ASSERT_TRUE(tables->Renew(a, 1).ok());
  CommitHistory::LastCommits others = history->expected().others;
  EXPECT_EQ(others, store->history()->expected().own);
  ++others.begin()->second;
  history->NoteOthersCommits(others);
  EXPECT_THAT(tables->Renew(a, 1).status().ToString(), HasSubstr("has gone back"));
  EXPECT_THAT(tables->Read().status().ToString(), HasSubstr("has gone back"));
}

using MembershipInPostgres = MembershipContract;
INSTANTIATE_TEST_SUITE_P(Backends, MembershipInPostgres, testing::Values("Postgres"),
                         [](const auto& backend) { return backend.param; });

TEST_P(MembershipInPostgres, AnEvictionFreesTheLocksOfANodeThatFrozeInAReload) {
  pg::Connection frozen(url, pg::kLongTimeout);
  const absl::Status reloaded = frozen.Transact(pg::Connection::Kind::kWrite, [&] {
    frozen.Run("UPDATE shards SET epoch = epoch + 1");
    SleepFor(kLease);
    EXPECT_EQ(*tables->Evict(EvictionOf(a)), "a");
    EXPECT_TRUE(store->LoadShard(kShard).ok());
  });
  EXPECT_FALSE(reloaded.ok());
}

}  // namespace
}  // namespace umwelt::cluster
