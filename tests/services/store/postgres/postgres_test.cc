// What is specific to PostgreSQL: several writers at once, and a server that comes and goes.
#include <arpa/inet.h>
#include <libpq-fe.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <future>
#include <thread>

#include <gmock/gmock.h>

#include "loadtest/harness/postgres/private_postgres.h"
#include "services/store/postgres/connection.h"
#include "tests/services/store/fixtures.h"

namespace umwelt {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
constexpr auto kWriting = pg::Connection::Kind::kWrite;

// Retries as a node does.
template <typename Try>
auto UntilAvailable(const Try& attempt) {
  for (int tries = 0;; ++tries) {
    auto result = attempt();
    if (!absl::IsUnavailable(StatusIn(result)) || tries == 30) return result;
  }
}

class PostgresTest : public testing::Test {
 protected:
  // Every commit that writes an entity waits, once it has been asked for, for OpenGate.
  void ShutGate() {
    db.Script(R"sql(
      CREATE TABLE gate (commits boolean);
      CREATE FUNCTION wait_at_gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        WHILE NOT EXISTS (SELECT FROM gate) LOOP PERFORM pg_sleep(0.005); END LOOP;
        IF NOT (SELECT commits FROM gate) THEN RAISE 'turned back'; END IF;
        RETURN NULL;
      END $$;
      CREATE CONSTRAINT TRIGGER gate AFTER INSERT OR UPDATE ON entities INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION wait_at_gate();
    )sql");
  }
  void OpenGate(bool commits) {
    db.Run("WITH old AS (DELETE FROM gate) INSERT INTO gate VALUES ($1)", commits);
  }

  // Waits until some session has a wait event of this type.
  void AwaitWaiter(const char* type) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    while (db.Number("SELECT count(*) FROM pg_stat_activity "
                     "WHERE datname = current_database() AND wait_event_type = $1",
                     type) == 0) {
      ASSERT_LT(std::chrono::steady_clock::now(), deadline) << "nobody waits for: " << type;
      std::this_thread::sleep_for(Millis(2));
    }
  }

  std::string url = NewDatabase();
  Served served{url};
  std::unique_ptr<Store> other = Must(OpenStore(url, Access::kServe));
  pg::Connection db{url, pg::kLongTimeout};
  const v1::Row traveller = RowOf(12, "human", kGlade, kWood, v1::PRESENCE_ARRIVING);
};

TEST_F(PostgresTest, ATakeoverWaitsForACommitUnderWayAndLoadsIt) {
  ShutGate();
  const Write write = {.fence = served.village, .puts = {RowOf(1, "loaf", kInn)}};
  auto writing = std::async(std::launch::async, [&] {
    return UntilAvailable([&] { return served.store->Commit({&write, 1}); });
  });
  AwaitWaiter("Timeout");
  auto loading = std::async(std::launch::async, [&] {
    return UntilAvailable([&] { return other->LoadShard(kVillage); });
  });
  AwaitWaiter("Lock");
  OpenGate(true);
  EXPECT_THAT(Must(writing.get())[0].status, IsOk());
  EXPECT_THAT(Ids(Must(loading.get()).rows), ElementsAre(1));
}

TEST_F(PostgresTest, ACommitThatWaitedForATakeoverIsStale) {
  pg::Connection taker(url, pg::kLongTimeout);
  const Write write = {.fence = served.village, .puts = {RowOf(1, "loaf", kInn)}};
  std::future<absl::StatusOr<std::vector<WriteResult>>> writing;
  const auto take_over = [&] {
    taker.Run("UPDATE shards SET epoch = epoch + 1");
    writing = std::async(std::launch::async, [&] {
      return UntilAvailable([&] { return served.store->Commit({&write, 1}); });
    });
    AwaitWaiter("Lock");
    return absl::OkStatus();
  };
  ASSERT_THAT(taker.Transact(kWriting, take_over), IsOk());
  EXPECT_THAT(Must(writing.get())[0].status, Fails(StatusCode::kAborted, "stale"));
  EXPECT_THAT(AllRows(*other), IsEmpty());
}

class LostCommitTest : public PostgresTest {
 protected:
  // The write's COMMIT is still at the gate when the writer times out.
  void LoseCommit(const Write& write) {
    ShutGate();
    ASSERT_THAT(served.store->Commit({&write, 1}), Fails(StatusCode::kUnavailable, "in time"));
  }
  WriteResult Retry(const Write& write) {
    return Must(UntilAvailable([&] { return served.store->Commit({&write, 1}); })).at(0);
  }

  const Write departure = {.fence = served.village, .puts = {traveller}};
  const Write claim = {.fence = served.wood, .claim = Claim{EntityId{12}, kGlade}};
};

TEST_F(LostCommitTest, ADepartureThatWasMadeIsNotMadeAgain) {
  LoseCommit(departure);
  OpenGate(true);
  while (Must(other->Arrivals(kWood)).empty()) std::this_thread::sleep_for(Millis(2));
  EXPECT_THAT(Ids(CommitOne(*other, claim).claimed), ElementsAre(12));
  EXPECT_THAT(Retry(departure).status, IsOk());
  EXPECT_THAT(Must(other->Arrivals(kWood)), IsEmpty());
}

TEST_F(LostCommitTest, ADepartureThatWasNotMadeIsMade) {
  LoseCommit(departure);
  OpenGate(false);
  // Waits for the lost transaction to end.
  db.Run("UPDATE shards SET epoch = epoch");
  EXPECT_THAT(AllRows(*other), IsEmpty());
  OpenGate(true);
  EXPECT_THAT(Retry(departure).status, IsOk());
  EXPECT_EQ(Must(other->Arrivals(kWood)).size(), 1);
}

TEST_F(LostCommitTest, AClaimThatIsStillBeingMadeGivesItsRows) {
  served.Put({traveller});
  LoseCommit(claim);
  auto retrying = std::async(std::launch::async, [&] { return Retry(claim); });
  AwaitWaiter("Lock");
  OpenGate(true);
  EXPECT_THAT(Ids(retrying.get().claimed), ElementsAre(12));
  EXPECT_THAT(Retry(claim).claimed, IsEmpty());
}

TEST_F(PostgresTest, AClaimThatWaitedForAnOperatorsMoveTakesNothing) {
  served.Put({RowOf(12, "human", kInn, kVillage, v1::PRESENCE_PARKED)});
  const Write claim = {.fence = served.village, .claim = Claim{EntityId{12}, kInn, true}};
  std::future<WriteResult> claiming;
  const auto move = [&](v1::Row& row) {
    claiming = std::async(std::launch::async, [&] { return CommitOne(*served.store, claim); });
    AwaitWaiter("Lock");
    row.set_parent(Raw(kSquare));
  };
  ASSERT_THAT(other->AlterParked(EntityId{12}, move), IsOk());
  EXPECT_THAT(claiming.get().claimed, IsEmpty());
}

TEST_F(PostgresTest, ADamagedTravellerIsLeftAsItWas) {
  served.Put({traveller, RowOf(11, "bag", EntityId{12}, kWood, v1::PRESENCE_ARRIVING)});
  db.Script("UPDATE entities SET state = '\\xff' WHERE id = 12");
  EXPECT_THAT(
      CommitOne(*other, {.fence = served.wood, .claim = Claim{EntityId{12}, kGlade}}).claimed,
      IsEmpty());
  EXPECT_EQ(Must(other->Arrivals(kWood)).size(), 1);
  EXPECT_THAT(Must(other->LoadShard(kWood)).rows, IsEmpty());
}

TEST_F(PostgresTest, ANewRevisionShutsOutANodeThatRunsTheOld) {
  v1::World world = Hamlet();
  world.set_name("Renamed");
  ASSERT_THAT(other->Publish(world), IsOk());
  Store& old = *served.store;
  EXPECT_THAT(CommitOne(old, {.fence = served.wood}).status, Fails(StatusCode::kAborted, "stale"));
  EXPECT_THAT(old.LoadShard(kWood), Fails(StatusCode::kFailedPrecondition, "still runs 1"));
  EXPECT_THAT(old.CreateAccount("Ann", "", NewbornRow()),
              Fails(StatusCode::kFailedPrecondition, "still runs 1"));
}

TEST_F(PostgresTest, NodesThatStartTogetherSeedOnceAndGiveANameOnce) {
  const std::string fresh = NewDatabase();
  std::atomic<int> named = 0;
  std::array<std::future<uint32_t>, 4> nodes;
  for (auto& node : nodes) {
    node = std::async(std::launch::async, [&] {
      const auto store = Must(OpenStore(fresh, Access::kServe));
      const Revision revision = Must(store->Publish(Hamlet()));
      const absl::Status made = store->CreateAccount("Ann", "", NewbornRow()).status();
      EXPECT_TRUE(made.ok() || absl::IsAlreadyExists(made)) << made;
      named += made.ok() ? 1 : 0;
      return revision.number;
    });
  }
  for (auto& node : nodes) EXPECT_EQ(node.get(), 1);
  EXPECT_EQ(named, 1);
}

TEST_F(PostgresTest, ADeadlockIsTriedAgain) {
  std::atomic<int> begun = 0;
  const auto cross = [&](int first) {
    pg::Connection own(url, pg::kLongTimeout);
    own.Script("SET deadlock_timeout = '20ms'");
    return own.Transact(kWriting, [&] {
      constexpr const char* kRaise = "UPDATE shards SET epoch = epoch + 1 WHERE id = $1";
      own.Run(kRaise, first);
      for (++begun; begun < 2;) std::this_thread::yield();
      return own.Run(kRaise, 3 - first);
    });
  };
  auto one = std::async(std::launch::async, cross, 1);
  EXPECT_THAT(cross(2), IsOk());
  EXPECT_THAT(one.get(), IsOk());
  EXPECT_GT(begun, 2);
  EXPECT_EQ(db.Number("SELECT max(epoch) FROM shards"), 3);
}

TEST_F(PostgresTest, ANodeThatFreezesInATransactionLosesItsLocks) {
  pg::Connection frozen(url, {.statement = Millis(500)});
  const auto freeze = [&] {
    frozen.Run("SELECT id FROM shards FOR SHARE");
    EXPECT_THAT(UntilAvailable([&] { return other->LoadShard(kVillage); }), IsOk());
    return frozen.Run("INSERT INTO entities VALUES (1, 1, 1, 1, '', '')");
  };
  EXPECT_THAT(frozen.Transact(kWriting, freeze), Fails(StatusCode::kUnavailable, ""));
  EXPECT_THAT(AllRows(*other), IsEmpty());
}

TEST_F(PostgresTest, ANodeThatFreezesHalfwayThroughARequestLosesItsLocks) {
  const std::unique_ptr<PGconn, void (*)(PGconn*)> frozen(
      PQconnectdb((url + "?application_name=umwelt").c_str()), PQfinish);
  PQenterPipelineMode(frozen.get());
  PQsendQueryParams(frozen.get(), "SELECT id FROM shards FOR SHARE", 0, nullptr, nullptr, nullptr,
                    nullptr, 0);
  PQsendFlushRequest(frozen.get());
  PQflush(frozen.get());
  PQclear(PQgetResult(frozen.get()));
  EXPECT_THAT(other->LoadShard(kVillage), Fails(StatusCode::kUnavailable, "lock timeout"));
  EXPECT_THAT(UntilAvailable([&] { return other->LoadShard(kVillage); }), IsOk());
}

TEST_F(PostgresTest, RefusesANewerSchemaAndAnotherProgramsTables) {
  db.Run("UPDATE umwelt_schema SET version = 99");
  for (const Access access : {Access::kServe, Access::kRead}) {
    EXPECT_THAT(OpenStore(url, access), Fails(StatusCode::kFailedPrecondition, "version 99"));
  }
  const std::string theirs = NewDatabase();
  pg::Connection(theirs).Script("CREATE TABLE accounts (iban text)");
  EXPECT_THAT(OpenStore(theirs, Access::kServe),
              Fails(StatusCode::kFailedPrecondition, "accounts"));
  EXPECT_THAT(OpenStore(theirs, Access::kRead), Fails(StatusCode::kFailedPrecondition, "is empty"));
}

TEST_F(PostgresTest, NoErrorShowsAPassword) {
  const std::string host = url.substr(url.find('@') + 1);
  for (const std::string& wrong :
       {"postgres://umwelt:hunter2@" + host, "postgresql://umwelt:x@hunter2@" + host,
        "postgresql://umwelt:x/hunter2@" + host, "postgresql://umwelt:hunter2%zz@" + host,
        "postgresql://" + host + "?password=x&hunter2",
        "postgresql://" + host + "?password=hunter2",
        std::string("postgresql://umwelt:hunter2/world")}) {
    const absl::Status status = OpenStore(wrong, Access::kServe).status();
    EXPECT_FALSE(status.ok() || absl::IsUnavailable(status)) << status;
    EXPECT_THAT(status.ToString() + StoreName(wrong), Not(HasSubstr("hunter2")));
  }
  EXPECT_EQ(StoreName(url), "postgresql://" + host);
  EXPECT_THAT(OpenStore(url + "x", Access::kServe),
              Fails(StatusCode::kFailedPrecondition, "does not exist"));
}

TEST(PostgresOutage, CallsDoNotEachWaitForASilentServer) {
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  ASSERT_EQ(bind(listener, generic, size) | listen(listener, 64), 0);
  getsockname(listener, generic, &size);

  constexpr int kCalls = 20;
  pg::Connection db("postgresql://127.0.0.1:" + std::to_string(ntohs(address.sin_port)),
                    {.statement = Millis(1)});
  for (int call = 0; call < kCalls; ++call) {
    EXPECT_THAT(db.Transact(kWriting, [&] { return db.Number("SELECT 1"); }),
                Fails(StatusCode::kUnavailable, "in time"));
  }
  int connections = 0;
  while (close(accept(listener, nullptr, nullptr)) == 0) ++connections;
  close(listener);
  EXPECT_THAT(connections, testing::AllOf(testing::Gt(0), testing::Lt(kCalls)));
}

TEST(PostgresOutage, AStoreReconnectsByItself) {
  SkipWithoutPostgres();
  PrivatePostgres server;
  const Served served(server.NewDatabase());
  served.Put({RowOf(1, "loaf", kInn)});
  server.Restart();
  served.Put({RowOf(2, "loaf", kInn)});

  server.Crash();
  const Write write = {.fence = served.village, .puts = {RowOf(3, "loaf", kInn)}};
  EXPECT_THAT(served.store->Commit({&write, 1}), Fails(StatusCode::kUnavailable, "cannot reach"));
  server.Start();
  EXPECT_THAT(CommitOne(*served.store, write).status, IsOk());
  EXPECT_THAT(Ids(AllRows(*served.store)), ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace umwelt
