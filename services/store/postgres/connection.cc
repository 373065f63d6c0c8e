#include "services/store/postgres/connection.h"

#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "services/store/postgres/url.h"

namespace umwelt::pg {
namespace {

constexpr std::chrono::seconds kServerTimeoutGrace(1);
// After an attempt to connect has timed out, calls fail at once for this long. Otherwise each call
// that has queued up meanwhile would wait as long again.
constexpr std::chrono::milliseconds kFailFastAfterTimeout(250);
constexpr int kBinary = 1;

// No timeout covers a client that froze halfway through sending or receiving: to the server it is
// neither idle nor running a statement. So a client that waits for its locks ends its session.
constexpr const char* kEndFrozenSessions = R"sql(
  SELECT pg_terminate_backend(pid) FROM pg_stat_activity
  WHERE datname = current_database() AND usename = current_user AND application_name = 'umwelt'
    AND state = 'active' AND wait_event_type = 'Client' AND backend_xid IS NOT NULL
    AND query_start < now() - interval '2 seconds'
)sql";

std::string OneLine(std::string_view text) { return std::string(text.substr(0, text.find('\n'))); }

absl::StatusCode CodeOf(std::string_view state) {
  if (state.starts_with("40")) return absl::StatusCode::kAborted;
  if (state.starts_with("22")) return absl::StatusCode::kInvalidArgument;
  if (state.starts_with("XX")) return absl::StatusCode::kDataLoss;
  if (state == "42P07") return absl::StatusCode::kFailedPrecondition;  // Another program's table.
  if (state == "55000") return absl::StatusCode::kFailedPrecondition;
  if (state == "42501") return absl::StatusCode::kPermissionDenied;
  for (const char* transient : {"08", "25006", "25P03", "53", "55P03", "57", "58"}) {
    if (state.starts_with(transient)) return absl::StatusCode::kUnavailable;
  }
  return absl::StatusCode::kInternal;
}

}  // namespace

Connection::Connection(std::string url, Timeouts timeout, Use use)
    : url_(std::move(url)),
      timeouts_(timeout),
      use_(use),
      tracker_(PrimaryTracker::Of(url_)),
      statement_timeout_(timeout.statement) {
  const absl::StatusOr<std::string> name = PublicName(url_);
  name_ = name.value_or("the database");
  url_status_ = name.status();
}

std::vector<Rows> Connection::Collect() {
  std::vector<Statement> statements = std::exchange(queued_, {});
  EnsureConnected();
  const char* begin = std::exchange(unsent_begin_, nullptr);
  if (begin != nullptr) statements.insert(statements.begin(), {begin, {}});

  // For each answer to come, the statement that it prepares, or null if it runs one.
  std::vector<const char*> prepares;
  Check(PQenterPipelineMode(connection_.get()));
  for (const Statement& statement : statements) {
    const auto [prepared, is_new] = prepared_.try_emplace(statement.sql);
    if (is_new) {
      prepared->second = fmt::format("s{}", ++statements_named_);
      prepares.push_back(statement.sql);
    }
    prepares.push_back(nullptr);
    SendStatement(statement, prepared->second, is_new);
  }
  Check(PQpipelineSync(connection_.get()));

  std::vector<Rows> answers;
  std::optional<Rows> failure;
  for (const char* prepare : prepares) {
    Rows answer(NextResult());
    const ExecStatusType status = PQresultStatus(answer.result_.get());
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) {
      if (prepare == nullptr) answers.push_back(std::move(answer));
    } else {
      prepared_.erase(prepare);
      if (!failure) failure = std::move(answer);
    }
    while (pg_result* surplus = NextResult()) PQclear(surplus);
  }
  PQclear(NextResult());
  Check(PQexitPipelineMode(connection_.get()));
  if (failure) ThrowFailure(*failure);
  if (begin != nullptr) answers.erase(answers.begin());
  return answers;
}

void Connection::Script(const std::string& sql) {
  if (unsent_begin_ != nullptr || !queued_.empty()) Collect();
  EnsureConnected();
  RunScript(sql);
}

void Connection::ExtendTimeout(std::chrono::milliseconds statement) {
  statement_timeout_ = statement;
  Send(
      "SELECT set_config('statement_timeout', $1::text, true),"
      " set_config('idle_in_transaction_session_timeout', $1::text, true)",
      statement.count());
}

void Connection::EndFrozenSessions() { Script(kEndFrozenSessions); }

void Connection::Begin(Kind kind) {
  in_transaction_ = true;
  deadlocked_ = false;
  unsent_begin_ = kind == Kind::kRead ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" : "BEGIN";
}

void Connection::Commit() {
  if (unsent_begin_ != nullptr && queued_.empty()) return;
  // After an error that the work has swallowed, COMMIT would succeed by rolling back.
  if (std::string_view(PQcmdStatus(Query("COMMIT").result_.get())) != "COMMIT") {
    throw sql::Error(absl::InternalError(name_ + " rolled back a transaction that had failed"));
  }
  if (IsToReplacedServer()) Disconnect(kReplaced);
}

void Connection::EndTransaction() {
  in_transaction_ = false;
  unsent_begin_ = nullptr;
  queued_.clear();
  statement_timeout_ = timeouts_.statement;
  if (connection_ == nullptr || PQtransactionStatus(connection_.get()) == PQTRANS_IDLE) return;
  try {
    RunScript("ROLLBACK");
    if (std::exchange(lock_timed_out_, false)) RunScript(kEndFrozenSessions);
  } catch (const sql::Error&) {
    connection_.reset();
  }
}

void Connection::EnsureConnected() {
  if (in_transaction_ && unsent_begin_ == nullptr) {
    if (connection_ == nullptr) Disconnect("the connection was lost during a transaction");
    return;
  }
  // A server writes to an idle connection only to close it, as when it restarts.
  pollfd socket{.fd = PQsocket(connection_.get()), .events = POLLIN};
  if (connection_ == nullptr || poll(&socket, 1, 0) != 0 || IsToReplacedServer()) Connect();
}

void Connection::SendStatement(const Statement& statement, const std::string& prepared_name,
                               bool prepare) {
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
  for (const Parameter& parameter : statement.parameters) {
    types.push_back(parameter.type.id);
    values.push_back(parameter.bytes.data());
    lengths.push_back(static_cast<int>(parameter.bytes.size()));
  }
  const int count = static_cast<int>(values.size());
  const std::vector<int> formats(count, kBinary);
  const char* name = prepared_name.c_str();
  if (prepare) Check(PQsendPrepare(connection_.get(), name, statement.sql, count, types.data()));
  Check(PQsendQueryPrepared(connection_.get(), name, count, values.data(), lengths.data(),
                            formats.data(), kBinary));
}

void Connection::RunScript(const std::string& sql) {
  Check(PQsendQuery(connection_.get(), sql.c_str()));
  std::optional<Rows> failure;
  while (pg_result* result = NextResult()) {
    Rows answer(result);
    if (PQresultStatus(result) == PGRES_FATAL_ERROR && !failure) failure = std::move(answer);
  }
  if (failure) ThrowFailure(*failure);
}

pg_result* Connection::NextResult() {
  for (;;) {
    const int unsent = PQflush(connection_.get());
    Check(unsent >= 0);
    if (PQisBusy(connection_.get()) == 0) break;
    WaitForSocket(unsent == 0 ? POLLIN : POLLIN | POLLOUT);
    Check(PQconsumeInput(connection_.get()));
  }
  Check(PQstatus(connection_.get()) == CONNECTION_OK);
  return PQgetResult(connection_.get());
}

void Connection::WaitForSocket(short events) {
  const auto deadline = std::min<Clock::time_point>(
      Clock::now() + statement_timeout_ + kServerTimeoutGrace, connect_deadline_);
  pollfd socket{.fd = PQsocket(connection_.get()), .events = events};
  for (;;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const int ready = poll(&socket, 1, static_cast<int>(std::max<int64_t>(0, left.count())));
    if (ready > 0) return;
    if (ready < 0 && errno == EINTR) continue;
    if (PQstatus(connection_.get()) != CONNECTION_OK)
      fail_fast_until_ = Clock::now() + kFailFastAfterTimeout;
    Disconnect(kTimedOut);
  }
}

void Connection::Check(int succeeded) {
  if (succeeded == 0) Disconnect(LibpqError());
}

std::string Connection::LibpqError() const { return OneLine(PQerrorMessage(connection_.get())); }

void Connection::Disconnect(std::string_view why) {
  last_error_ = why;
  connection_.reset();
  throw sql::Error(absl::UnavailableError(fmt::format("cannot reach {}: {}", name_, why)));
}

void Connection::ThrowFailure(const Rows& failure) {
  const auto field = [&](int code) {
    const char* text = PQresultErrorField(failure.result_.get(), code);
    return text == nullptr ? std::string() : OneLine(text);
  };
  const std::string state = field(PG_DIAG_SQLSTATE);
  if (state.empty()) Disconnect(OneLine(PQresultErrorMessage(failure.result_.get())));
  deadlocked_ = state.starts_with("40");
  lock_timed_out_ = state == "55P03";
  // A server that has become a standby stays one, and the URL may lead to its successor.
  if (state == "25006") connection_.reset();
  throw sql::Error(absl::Status(
      CodeOf(state), fmt::format("cannot use {}: {}", name_, field(PG_DIAG_MESSAGE_PRIMARY))));
}

void Connection::Close::operator()(pg_conn* connection) const { PQfinish(connection); }

}  // namespace umwelt::pg
