// A PostgreSQL whose standby takes over, with or without all that was committed.
#include <array>
#include <functional>
#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "loadtest/harness/process.h"
#include "services/store/postgres/batches.h"
#include "services/store/postgres/connection.h"
#include "tests/services/store/fixtures.h"

namespace umwelt {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::IsEmpty;

absl::Status PutLoaf(Store& store, FencingToken fence, uint64_t id) {
  const Write write = {.fence = fence, .puts = {RowOf(id, "loaf", kInn)}};
  const auto results = store.Commit({&write, 1});
  return results.ok() ? results->front().status : results.status();
}

auto HasGoneBack() { return Fails(StatusCode::kUnavailable, "has gone back"); }

// Two nodes, of which `served` has the shards.
class GoneBackTest : public testing::Test {
 protected:
  GoneBackTest() {
    EXPECT_THAT(other->Verify(), IsOk());
    db.Script("CREATE SCHEMA older");
    for (const char* table : kTables) {
      db.Script(fmt::format("CREATE TABLE older.{0} AS TABLE {0}", table));
    }
  }

  void RestoreOlderCopy() {
    for (const char* table : kTables) {
      db.Script(fmt::format("DELETE FROM {0}; INSERT INTO {0} TABLE older.{0}", table));
    }
  }

  // As the renewal of a lease does.
  absl::Status Refresh(const Store& store) {
    return sql::CatchAsStatus<absl::Status>([&] {
      pg::RefreshHistory(db, *store.history());
      return absl::OkStatus();
    });
  }

  static constexpr std::array kTables = {"shards",     "entities", "accounts",
                                         "characters", "logins",   "admin_tokens",
                                         "batches",    "tokens",   "last_account"};
  std::string url = NewDatabase();
  Served served{url};
  std::unique_ptr<Store> other = Must(OpenStore(url, Access::kServe));
  pg::Connection db{url};
};

TEST_F(GoneBackTest, EachTypeOfWriteNoticesTheLossOfEachOther) {
  const AccountId ann = Must(served.store->CreateAccount("Ann", "", NewbornRow())).id;
  int names = 0;
  const std::map<std::string, std::function<absl::Status(Store&)>> writes = {
      {"commit", [&](Store& store) { return store.Commit({}).status(); }},
      {"load", [&](Store& store) { return store.LoadShard(kWood).status(); }},
      {"publish", [&](Store& store) { return store.Publish(Hamlet()).status(); }},
      {"ban", [&](Store& store) { return store.SetBan(ann, {}); }},
      {"admin token",
       [&](Store& store) {
         const std::string name = std::to_string(++names);
         return store.AddAdminToken({name, name, {"Send"}});
       }},
      {"account", [&](Store& store) {
         return store.CreateAccount(std::to_string(++names), "", NewbornRow()).status();
       }}};
  for (const auto& [lost, write] : writes) {
    for (const auto& [next, attempt] : writes) {
      const auto store = Must(OpenStore(url, Access::kServe));
      ASSERT_THAT(write(*store), IsOk()) << lost;
      db.Script("UPDATE batches SET number = number - 1");
      EXPECT_THAT(attempt(*store), HasGoneBack()) << next << " after " << lost;
    }
  }
}

TEST_F(GoneBackTest, AnotherNodesLaterCommitsDoNotHideIt) {
  Must(served.store->CreateAccount("Bob", "", NewbornRow()));
  RestoreOlderCopy();
  for (const char* name : {"Cat", "Dan", "Eve"}) Must(other->CreateAccount(name, "", NewbornRow()));
  EXPECT_THAT(PutLoaf(*served.store, served.village, 101), HasGoneBack());
  EXPECT_THAT(Ids(AllRows(*other)), ElementsAre(1, 2, 3));
}

TEST_F(GoneBackTest, AnIdleNodeNoticesWhatItHadOnlyHeardOf) {
  ASSERT_THAT(PutLoaf(*served.store, served.village, 101), IsOk());
  ASSERT_THAT(Refresh(*other), IsOk());
  RestoreOlderCopy();
  EXPECT_THAT(Refresh(*other), HasGoneBack());
}

TEST_F(GoneBackTest, OneNodesRecoveryStopsTheOthersOnceAndReusesNoId) {
  const EntityId bob = Must(served.store->CreateAccount("Bob", "", NewbornRow())).character;
  const FencingToken lost = Must(served.store->LoadShard(kVillage)).fence;
  RestoreOlderCopy();
  EXPECT_THAT(other->Verify(), IsOk());
  EXPECT_THAT(served.store->Verify(), HasGoneBack());

  const auto first = Must(ReopenStore(url, *served.store->history()));
  const FencingToken fence = Must(first->LoadShard(kVillage)).fence;
  EXPECT_GT(fence.epoch, lost.epoch);
  EXPECT_THAT(other->CreateAccount("Cat", "", NewbornRow()), HasGoneBack());
  const auto second = Must(ReopenStore(url, *other->history()));
  EXPECT_GT(Must(second->CreateAccount("Cat", "", NewbornRow())).character, bob);
  EXPECT_THAT(PutLoaf(*first, fence, 101), IsOk());

  // The recovery can be lost in its turn.
  RestoreOlderCopy();
  EXPECT_THAT(first->Verify(), HasGoneBack());
  EXPECT_THAT(Must(ReopenStore(url, *first->history()))->Verify(), IsOk());
}

TEST_F(GoneBackTest, PruningOldWritersIsNoLoss) {
  db.Script("UPDATE batches SET made = now() - interval '31 days'");
  ASSERT_THAT(Refresh(*other), IsOk());
  ASSERT_THAT(Refresh(*served.store), IsOk());
  Must(OpenStore(url, Access::kServe));
  EXPECT_THAT(PutLoaf(*served.store, served.village, 101), IsOk());
  EXPECT_THAT(Refresh(*other), IsOk());
}

class TwoHostsTest : public testing::Test {
 protected:
  TwoHostsTest() { first.WaitForStandbys(true); }

  static std::vector<uint64_t> IdsAt(const std::string& location) {
    return Ids(AllRows(*Must(OpenStore(location, Access::kRead))));
  }

  const bool installed = (SkipWithoutPostgres(), true);
  PrivatePostgres first;
  const std::string only_first = first.NewDatabase();
  PrivatePostgres second{PrivatePostgres::Disk::kUnsynced, &first};
  const std::string url = second.AsSecondHostOf(only_first);
};

TEST_F(TwoHostsTest, ASilentPrimaryIsNeverUsedAgain) {
  const Served served(url);
  const auto idle = Must(OpenStore(url, Access::kServe));
  served.Put({RowOf(101, "loaf", kInn)});
  first.Freeze();
  second.Promote();
  EXPECT_TRUE(Eventually([&] { return PutLoaf(*served.store, served.village, 102).ok(); }));

  first.Thaw();
  first.WaitForStandbys(false);
  EXPECT_THAT(PutLoaf(*idle, served.village, 103), IsOk());
  second.Stop();
  EXPECT_THAT(PutLoaf(*served.store, served.village, 104),
              Fails(StatusCode::kUnavailable, "promoted in its place"));
  second.Start();
  EXPECT_THAT(PutLoaf(*served.store, served.village, 104), IsOk());
  EXPECT_THAT(IdsAt(only_first), ElementsAre(101));
  // Another URL stands for a process that has seen none of this.
  EXPECT_THAT(IdsAt(url + "?connect_timeout=9"), ElementsAre(101, 102, 103, 104));
}

TEST_F(TwoHostsTest, AStandbyIsReadButNeverServed) {
  const Served served(url);
  first.Stop();
  EXPECT_THAT(OpenStore(url, Access::kServe), Fails(StatusCode::kUnavailable, "read-only"));
  EXPECT_THAT(IdsAt(url), IsEmpty());
  EXPECT_THAT(served.store->history()->status(), IsOk());
}

TEST_F(TwoHostsTest, AStandbyThatLaggedHasGoneBack) {
  const Served served(url);
  first.WaitForStandbys(false);
  second.Stop();
  served.Put({RowOf(101, "loaf", kInn)});
  first.Crash();
  second.Start();
  second.Promote();
  EXPECT_THAT(PutLoaf(*served.store, served.village, 102), HasGoneBack());
  EXPECT_THAT(IdsAt(url), IsEmpty());
}

}  // namespace
}  // namespace umwelt
