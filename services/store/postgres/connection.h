// A connection to PostgreSQL on which nothing waits for ever.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "services/store/core/sql_error.h"
#include "services/store/postgres/primary_tracker.h"
#include "services/store/postgres/values.h"

struct pg_conn;

namespace umwelt::pg {

// The defaults are below a node's lease, so that a frozen node's locks end before its lease does.
struct Timeouts {
  // For each statement, and for a transaction to sit idle. The server enforces it, and a server
  // that says nothing for a second longer is given up on.
  std::chrono::milliseconds statement{3000};
  std::chrono::milliseconds lock{2000};
};

// For work on a whole world.
inline constexpr Timeouts kLongTimeout{std::chrono::minutes(5), std::chrono::minutes(1)};

// It connects when first used, and again after a loss, but never within a transaction. Failures are
// thrown as sql::Error: UNAVAILABLE if trying later may help, and ABORTED if trying now may. For
// one thread at a time.
class Connection {
 public:
  enum class Kind {
    // Sees the database as of one moment. Within another transaction, it joins that.
    kRead,
    // Each statement sees what was committed before it began.
    kWrite,
  };

  // Of the URL's servers, both take the primary. For reading, a standby will do if there is none.
  enum class Use { kWriting, kReading };

  explicit Connection(std::string url, Timeouts timeout = {}, Use use = Use::kWriting);

  // Runs `work` in a transaction, which is committed if it gives a value or OK. After a deadlock it
  // runs it again. It throws nothing. After UNAVAILABLE, the commit may or may not have been made.
  template <typename Work>
  sql::Outcome<Work> Transact(Kind kind, const Work& work) {
    using Result = sql::Outcome<Work>;
    if (in_transaction_) return sql::Caught<Result>(work);
    for (int tries = 1;; ++tries) {
      auto result = sql::Caught<Result>([&] {
        Begin(kind);
        Result made = work();
        if (made.ok()) Commit();
        return made;
      });
      const bool deadlocked = deadlocked_;
      EndTransaction();
      if (result.ok() || !deadlocked || tries == kMaxTries) return result;
    }
  }

  // Queues a statement, which travels with the next that is waited for, or with the commit. Each
  // `sql` is prepared once and found again by its address, so it must be a constant.
  template <typename... Values>
  void Send(const char* sql, const Values&... values) {
    queued_.push_back({sql, {}});
    (queued_.back().parameters.push_back(Encode(values)), ...);
  }

  // Runs what is queued in one round trip, and gives the rows of each statement.
  std::vector<Rows> Collect();
  size_t queued() const { return queued_.size(); }

  template <typename... Values>
  Rows Query(const char* sql, const Values&... values) {
    Send(sql, values...);
    return std::move(Collect().back());
  }

  // Returns how many rows it changed.
  template <typename... Values>
  int Run(const char* sql, const Values&... values) {
    return Query(sql, values...).changed();
  }

  // The first column of the first row, or 0 if there is none.
  template <typename... Values>
  int64_t Number(const char* sql, const Values&... values) {
    Rows rows = Query(sql, values...);
    return rows.Next() ? rows.Get(0) : 0;
  }

  // Runs any number of statements, and keeps none.
  void Script(const std::string& sql);

  // Until the transaction ends, allows each statement this long. Waits for locks stay as they were.
  void Allow(std::chrono::milliseconds statement);

  bool in_transaction() const { return in_transaction_; }

  // Safe to show: it has no password.
  const std::string& name() const { return name_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr int kMaxTries = 5;
  static constexpr std::string_view kSilence = "it did not answer in time";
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
  void ConnectToPrimary(const std::vector<Endpoint>& endpoints, std::chrono::seconds timeout);
  void ConnectTo(const Endpoint& endpoint, std::chrono::seconds timeout);
  ServerIdentity Identify();
  bool IsToReplacedServer() const;

  void Dispatch(const Statement& statement, const std::string& prepared_name, bool prepare);
  void RunScript(const std::string& sql);
  // Null at the end of a statement's results.
  pg_result* NextResult();
  void Await(short events, Clock::time_point deadline);
  Clock::time_point Deadline() const;
  void Check(int succeeded);
  std::string LastError() const;
  [[noreturn]] void Lose(std::string_view why);
  [[noreturn]] void Refuse(const Rows& failure);

  const std::string url_;
  const Timeouts timeout_;
  const Use use_;
  const std::shared_ptr<Servers> servers_;
  std::string name_;
  absl::Status url_fault_;

  std::unique_ptr<pg_conn, Close> connection_;
  // Known only if the URL leads to several.
  std::optional<ServerIdentity> server_;
  Clock::time_point connect_by_ = Clock::time_point::max();
  std::string last_loss_;
  std::unordered_map<const char*, std::string> prepared_;
  uint64_t names_given_ = 0;
  Clock::time_point rest_until_;
  std::vector<Statement> queued_;
  std::chrono::milliseconds allowed_;
  // From Begin on, whatever has become of the connection since.
  bool in_transaction_ = false;
  const char* unsent_begin_ = nullptr;
  bool deadlocked_ = false;
  bool locked_out_ = false;
};

}  // namespace umwelt::pg
