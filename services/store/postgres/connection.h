// A connection to PostgreSQL on which every wait has a timeout.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "services/store/core/sql_error.h"
#include "services/store/postgres/primary_tracker.h"
#include "services/store/postgres/values.h"

struct pg_conn;

namespace umwelt::pg {

// The defaults end a frozen node's locks by about the time that another takes over its shards.
struct Timeouts {
  // For each statement, and for a transaction to sit idle. The server enforces it. If the server
  // is silent for a second longer, the connection is closed.
  std::chrono::milliseconds statement{3000};
  std::chrono::milliseconds lock{2000};
};

// For work on a whole world.
inline constexpr Timeouts kLongTimeout{std::chrono::minutes(5), std::chrono::minutes(1)};

// Connects when first used, and again after a loss, but never within a transaction. Failures are
// thrown as sql::Error: UNAVAILABLE if a later retry may help, and ABORTED if an immediate one may.
// For one thread at a time.
class Connection {
 public:
  enum class Kind {
    // Sees one snapshot. Within another transaction, joins that one.
    kRead,
    // Each statement sees what was committed before it began.
    kWrite,
  };

  // Both prefer the URL's primary. For reading, a standby will do if there is no primary.
  enum class Use { kWriting, kReading };

  explicit Connection(std::string url, Timeouts timeout = {}, Use use = Use::kWriting);

  // Runs `work` in a transaction, and commits unless `work` throws or returns an error. Retries
  // after a deadlock. Never throws. After UNAVAILABLE, the commit may or may not have been made.
  template <typename Work>
  sql::Outcome<Work> Transact(Kind kind, const Work& work) {
    using Result = sql::Outcome<Work>;
    if (in_transaction_) return sql::CatchAsStatus<Result>(work);
    for (int tries = 1;; ++tries) {
      auto result = sql::CatchAsStatus<Result>([&] {
        Begin(kind);
        auto outcome = sql::CatchAsStatus<Result>(work);
        if (outcome.ok()) Commit();
        return outcome;
      });
      const bool deadlocked = deadlocked_;
      EndTransaction();
      if (result.ok() || !deadlocked || tries == kMaxTries) return result;
    }
  }

  // Queues a statement, to be sent with the next one that is waited for, or with the commit.
  // Prepared statements are cached by the address of `sql`, so it must be a constant.
  void Send(const char* sql, const auto&... values) {
    queued_.push_back({sql, {}});
    (queued_.back().parameters.push_back(Encode(values)), ...);
  }

  // Runs what is queued in one round trip, and returns the rows of each statement.
  std::vector<Rows> Collect();
  size_t queued() const { return queued_.size(); }

  Rows Query(const char* sql, const auto&... values) {
    Send(sql, values...);
    return std::move(Collect().back());
  }

  // Returns how many rows the statement changed.
  int Run(const char* sql, const auto&... values) { return Query(sql, values...).changed(); }

  // The first column of the first row, or 0 if there is none.
  int64_t Number(const char* sql, const auto&... values) {
    Rows rows = Query(sql, values...);
    return rows.Next() ? rows.Get(0) : 0;
  }

  // Unlike to_regclass, this sees a table that was made while we waited for a lock.
  bool HasTable(std::string_view table) {
    return Number(
               "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = "
               "$1",
               table) != 0;
  }

  // Runs any number of statements, and caches none.
  void Script(const std::string& sql);

  // Sets the statement timeout until the transaction ends. The lock timeout is unchanged.
  void ExtendTimeout(std::chrono::milliseconds statement);

  // Ends the sessions of other nodes that have been silent for 2 s while they hold a lock.
  void EndFrozenSessions();

  bool in_transaction() const { return in_transaction_; }

  // Safe to show: it has no password.
  const std::string& name() const { return name_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr int kMaxTries = 5;
  static constexpr std::string_view kTimedOut = "it did not answer in time";
  static constexpr std::string_view kReplaced = "another server has been promoted in its place";

  struct Statement {
    const char* sql;
    std::vector<Parameter> parameters;
  };
  struct Close {
    void operator()(pg_conn* connection) const;
  };

  void Begin(Kind kind);
  void Commit();
  void EndTransaction();

  void EnsureConnected();
  void Connect();
  void ConnectToPrimary(const std::vector<ServerAddress>& addresses, std::chrono::seconds timeout);
  void ConnectTo(const ServerAddress& address, std::chrono::seconds timeout);
  ServerIdentity Identify();
  bool IsToReplacedServer() const { return server_ && !tracker_->IsPrimary(*server_); }

  void SendStatement(const Statement& statement, const std::string& prepared_name, bool prepare);
  void RunScript(const std::string& sql);
  // Null at the end of a statement's results.
  pg_result* NextResult();
  void WaitForSocket(short events);
  void Check(int succeeded);
  std::string LibpqError() const;
  [[noreturn]] void Disconnect(std::string_view why);
  [[noreturn]] void ThrowFailure(const Rows& failure);

  const std::string url_;
  const Timeouts timeouts_;
  const Use use_;
  const std::shared_ptr<PrimaryTracker> tracker_;
  std::string name_;
  absl::Status url_status_;

  std::unique_ptr<pg_conn, Close> connection_;
  // Known only if the URL leads to several servers.
  std::optional<ServerIdentity> server_;
  Clock::time_point connect_deadline_ = Clock::time_point::max();
  std::string last_error_;
  std::unordered_map<const char*, std::string> prepared_;
  uint64_t statements_named_ = 0;
  Clock::time_point fail_fast_until_;
  std::vector<Statement> queued_;
  std::chrono::milliseconds statement_timeout_;
  // From Begin to EndTransaction, even if the connection is lost between.
  bool in_transaction_ = false;
  const char* unsent_begin_ = nullptr;
  bool deadlocked_ = false;
  bool lock_timed_out_ = false;
};

}  // namespace umwelt::pg
