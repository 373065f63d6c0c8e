// How a Connection finds its server. Its statements are in connection.cc.
#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "services/store/postgres/connection.h"
#include "services/store/postgres/url.h"

namespace umwelt::pg {
namespace {

constexpr std::chrono::seconds kTimeoutWithOnlyServer(4);
constexpr std::chrono::seconds kTimeoutWithEachServer(2);

// A prepared plan outlives the statistics it was made from, and one made while a table was small
// would scan it for ever. An acknowledged commit must be on disk, whatever the server's default.
constexpr const char* kSessionSettings = R"sql(
  SET statement_timeout = {0};
  SET idle_in_transaction_session_timeout = {0};
  SET lock_timeout = {1};
  SET tcp_keepalives_idle = 10;
  SET tcp_keepalives_interval = 5;
  SET tcp_keepalives_count = 3;
  SET default_transaction_isolation = 'read committed';
  SET enable_seqscan = off;
  SET enable_hashjoin = off;
  SET enable_mergejoin = off;
  SET jit = off;
  SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off';
)sql";

// The control file has a new timeline only after a checkpoint. The WAL file's name has it at once.
constexpr const char* kIdentifyServer = R"sql(
  SELECT system_identifier,
    CASE WHEN pg_is_in_recovery() THEN 0
      ELSE ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::bigint END,
    (extract(epoch FROM pg_postmaster_start_time()) * 1000000)::bigint
  FROM pg_control_system()
)sql";

// libpq gives no SQLSTATE for a failure to connect.
bool IsPermanentError(std::string_view why) {
  return std::ranges::any_of(
      std::array{"authentication failed", "does not exist", "no password", "pg_hba.conf",
                 "permission denied for"},
      [&](const char* words) { return why.find(words) != std::string_view::npos; });
}

// libpq ignores `connect_timeout` when it connects without blocking.
std::chrono::seconds ConnectTimeout(const std::string& url, size_t servers) {
  int seconds = 0;
  if (absl::SimpleAtoi(OptionsOf(url)["connect_timeout"], &seconds) && seconds > 0) {
    return std::chrono::seconds(seconds);
  }
  return servers == 1 ? kTimeoutWithOnlyServer : kTimeoutWithEachServer;
}

}  // namespace

void Connection::Connect() {
  sql::ThrowUnlessOk(url_status_);
  if (Clock::now() < fail_fast_until_) Disconnect(kTimedOut);
  prepared_.clear();
  server_.reset();
  const absl::Cleanup done = [this] { connect_deadline_ = Clock::time_point::max(); };
  const std::vector<ServerAddress> addresses = tracker_->Addresses();
  const std::chrono::seconds timeout = ConnectTimeout(url_, addresses.size());
  if (addresses.size() == 1) return ConnectTo({}, timeout);
  ConnectToPrimary(addresses, timeout);
  fail_fast_until_ = {};
}

// Asks every server, since the first that takes writes may be one that has been replaced.
void Connection::ConnectToPrimary(const std::vector<ServerAddress>& addresses,
                                  std::chrono::seconds timeout) {
  struct Candidate {
    ServerAddress address;
    ServerIdentity server;
    std::unique_ptr<pg_conn, Close> connection;
  };
  std::optional<Candidate> best;
  std::vector<std::string> errors;
  absl::Status refusal;
  for (const ServerAddress& address : addresses) {
    const bool found_primary = best && tracker_->IsPrimary(best->server);
    if (found_primary && tracker_->TimedOutRecently(address)) continue;
    const auto server = sql::CatchAsStatus<absl::StatusOr<ServerIdentity>>([&] {
      ConnectTo(address, timeout);
      const ServerIdentity found = Identify();
      if (found.timeline != 0 && tracker_->IsReplaced(address, found)) Disconnect(kReplaced);
      return found;
    });
    if (server.ok()) {
      if (best && best->server.timeline >= server->timeline) continue;
      best = {address, *server, std::move(connection_)};
    } else if (absl::IsUnavailable(server.status())) {
      if (last_error_ == kTimedOut) tracker_->NoteTimeout(address);
      errors.push_back(fmt::format("{}:{}: {}", address.host, address.port, last_error_));
    } else {
      refusal.Update(server.status());
    }
  }
  connection_.reset();
  if (!best) {
    sql::ThrowUnlessOk(refusal);
    Disconnect(fmt::format("{}", fmt::join(errors, "; ")));
  }
  if (best->server.timeline != 0) {
    if (!tracker_->MakePrimary(best->address, best->server)) Disconnect(kReplaced);
    server_ = best->server;
  }
  connection_ = std::move(best->connection);
}

void Connection::ConnectTo(const ServerAddress& address, std::chrono::seconds timeout) {
  connect_deadline_ = Clock::now() + timeout;
  // The options after the URL override it, unless they are empty.
  const std::array<const char*, 8> keys = {
      "dbname", "application_name",    "client_encoding", "host", "hostaddr",
      "port",   "target_session_attrs"};
  const std::array<const char*, 8> values = {url_.c_str(),
                                             "umwelt",
                                             "UTF8",
                                             address.host.c_str(),
                                             address.ip.c_str(),
                                             address.port.c_str(),
                                             use_ == Use::kWriting ? "read-write" : ""};
  connection_.reset(PQconnectStartParams(keys.data(), values.data(), /*expand_dbname=*/1));
  PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);

  for (auto step = PGRES_POLLING_WRITING; step != PGRES_POLLING_OK;
       step = PQconnectPoll(connection_.get())) {
    if (step == PGRES_POLLING_FAILED || PQstatus(connection_.get()) == CONNECTION_BAD) {
      const std::string why = LibpqError();
      if (!IsPermanentError(why)) Disconnect(why);
      connection_.reset();
      throw sql::Error(absl::FailedPreconditionError(fmt::format("cannot use {}: {}", name_, why)));
    }
    WaitForSocket(step == PGRES_POLLING_READING ? POLLIN : POLLOUT);
  }
  Check(PQsetnonblocking(connection_.get(), 1) == 0);
  try {
    RunScript(fmt::format(kSessionSettings, timeouts_.statement.count(), timeouts_.lock.count()));
  } catch (const sql::Error&) {
    connection_.reset();
    throw;
  }
}

ServerIdentity Connection::Identify() {
  Check(PQsendQueryParams(connection_.get(), kIdentifyServer, 0, nullptr, nullptr, nullptr, nullptr,
                          /*resultFormat=*/1));
  Rows answer(NextResult());
  while (pg_result* surplus = NextResult()) PQclear(surplus);
  if (!answer.Next()) ThrowFailure(answer);
  return {.system = answer.Get(0), .timeline = answer.Get(1), .started_us = answer.Get(2)};
}

}  // namespace umwelt::pg
