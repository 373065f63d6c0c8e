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

// The control file has a new timeline only after a checkpoint. The log's name has it at once.
constexpr const char* kIdentifyServer = R"sql(
  SELECT system_identifier,
    CASE WHEN pg_is_in_recovery() THEN 0
      ELSE ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::bigint END,
    (extract(epoch FROM pg_postmaster_start_time()) * 1000000)::bigint
  FROM pg_control_system()
)sql";

// libpq gives no SQLSTATE for a failure to connect.
bool IsRefusal(std::string_view why) {
  return std::ranges::any_of(
      std::array{"authentication failed", "does not exist", "no password", "pg_hba.conf",
                 "permission denied for"},
      [&](const char* words) { return why.find(words) != std::string_view::npos; });
}

// libpq heeds `connect_timeout` only where it blocks.
std::chrono::seconds ConnectTimeout(const std::string& url, size_t servers) {
  int seconds = 0;
  if (absl::SimpleAtoi(OptionsOf(url)["connect_timeout"], &seconds) && seconds > 0) {
    return std::chrono::seconds(seconds);
  }
  return servers == 1 ? kTimeoutWithOnlyServer : kTimeoutWithEachServer;
}

}  // namespace

void Connection::Connect() {
  sql::ThrowUnlessOk(url_fault_);
  if (Clock::now() < rest_until_) Lose(kSilence);
  prepared_.clear();
  server_.reset();
  const absl::Cleanup done = [this] { connect_by_ = Clock::time_point::max(); };
  const std::vector<Endpoint> endpoints = servers_->Endpoints();
  const std::chrono::seconds timeout = ConnectTimeout(url_, endpoints.size());
  if (endpoints.size() == 1) return ConnectTo({}, timeout);
  ConnectToPrimary(endpoints, timeout);
  rest_until_ = {};
}

// It asks every server, since the first that takes writes may be one that has been replaced.
void Connection::ConnectToPrimary(const std::vector<Endpoint>& endpoints,
                                  std::chrono::seconds timeout) {
  struct Candidate {
    Endpoint endpoint;
    ServerIdentity server;
    std::unique_ptr<pg_conn, Close> connection;
  };
  std::optional<Candidate> best;
  std::vector<std::string> faults;
  absl::Status refusal;
  for (const Endpoint& endpoint : endpoints) {
    const bool settled = best && servers_->IsPrimary(best->server);
    if (settled && servers_->WasSilent(endpoint, Clock::now())) continue;
    const auto server = sql::Caught<absl::StatusOr<ServerIdentity>>([&] {
      ConnectTo(endpoint, timeout);
      const ServerIdentity found = Identify();
      if (found.timeline != 0 && servers_->IsReplaced(endpoint, found)) Lose(kReplaced);
      return found;
    });
    if (server.ok()) {
      if (best && best->server.timeline >= server->timeline) continue;
      best = {endpoint, *server, std::move(connection_)};
    } else if (absl::IsUnavailable(server.status())) {
      if (last_loss_ == kSilence) servers_->NoteSilence(endpoint, Clock::now());
      faults.push_back(fmt::format("{}:{}: {}", endpoint.host, endpoint.port, last_loss_));
    } else {
      refusal.Update(server.status());
    }
  }
  connection_.reset();
  if (!best) {
    sql::ThrowUnlessOk(refusal);
    Lose(fmt::format("{}", fmt::join(faults, "; ")));
  }
  if (best->server.timeline != 0) {
    if (!servers_->MakePrimary(best->endpoint, best->server)) Lose(kReplaced);
    server_ = best->server;
  }
  connection_ = std::move(best->connection);
}

void Connection::ConnectTo(const Endpoint& endpoint, std::chrono::seconds timeout) {
  connect_by_ = Clock::now() + timeout;
  // Those after the URL override it, unless they are empty.
  const std::array<const char*, 8> keys = {
      "dbname", "application_name",    "client_encoding", "host", "hostaddr",
      "port",   "target_session_attrs"};
  const std::array<const char*, 8> values = {url_.c_str(),
                                             "umwelt",
                                             "UTF8",
                                             endpoint.host.c_str(),
                                             endpoint.address.c_str(),
                                             endpoint.port.c_str(),
                                             use_ == Use::kWriting ? "read-write" : ""};
  connection_.reset(PQconnectStartParams(keys.data(), values.data(), /*expand_dbname=*/1));
  PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);

  for (auto step = PGRES_POLLING_WRITING; step != PGRES_POLLING_OK;
       step = PQconnectPoll(connection_.get())) {
    if (step == PGRES_POLLING_FAILED || PQstatus(connection_.get()) == CONNECTION_BAD) {
      const std::string why = LastError();
      if (!IsRefusal(why)) Lose(why);
      connection_.reset();
      throw sql::Error(absl::FailedPreconditionError(fmt::format("cannot use {}: {}", name_, why)));
    }
    Await(step == PGRES_POLLING_READING ? POLLIN : POLLOUT, Deadline());
  }
  Check(PQsetnonblocking(connection_.get(), 1) == 0);
  try {
    RunScript(fmt::format(kSessionSettings, timeout_.statement.count(), timeout_.lock.count()));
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
  if (!answer.Next()) Refuse(answer);
  return {.system = answer.Get(0), .timeline = answer.Get(1), .started_us = answer.Get(2)};
}

bool Connection::IsToReplacedServer() const { return server_ && !servers_->IsPrimary(*server_); }

}  // namespace umwelt::pg
