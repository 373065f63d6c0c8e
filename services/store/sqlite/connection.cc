#include "services/store/sqlite/connection.h"

#include <algorithm>
#include <system_error>

#include <fmt/format.h>
#include <sqlite3.h>

namespace umwelt::sql {
namespace {

// How long to wait for somebody else's lock, such as that of an operator's sqlite3 shell.
constexpr int kBusyTimeoutMs = 2000;

absl::Status StatusOf(int code, const std::string& name, std::string_view detail, int os_error) {
  switch (code) {
    case SQLITE_FULL:
      return absl::UnavailableError(
          fmt::format("cannot write {}: the disk is full; free some space", name));
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      return absl::UnavailableError(fmt::format(
          "cannot use {}: {}{}; check that its disk is sound and not full", name, detail,
          os_error == 0 ? "" : " (" + std::generic_category().message(os_error) + ")"));
    case SQLITE_BUSY:
    case SQLITE_PROTOCOL:
      return absl::UnavailableError(fmt::format("{} is locked by another program", name));
    case SQLITE_NOMEM:
      return absl::UnavailableError(fmt::format("cannot use {}: out of memory", name));
    case SQLITE_CORRUPT:
      return absl::DataLossError(fmt::format("{} is damaged ({}); restore a backup", name, detail));
    case SQLITE_NOTADB:
      return absl::FailedPreconditionError(
          fmt::format("{} is not a database; name a store, or a file that does not exist", name));
    case SQLITE_READONLY:
      return absl::PermissionDeniedError(fmt::format("cannot write {}: it is read-only", name));
    default:
      return absl::InternalError(fmt::format("cannot use {}: {}", name, detail));
  }
}

// SQLite takes a null pointer for NULL, even with no length.
const char* NonNull(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

}  // namespace

bool Cursor::Next() {
  const int code = sqlite3_step(statement_.get());
  if (code != SQLITE_ROW && code != SQLITE_DONE) connection_.Check(code);
  return code == SQLITE_ROW;
}

std::string_view Cursor::Bytes(int column) const {
  const void* bytes = sqlite3_column_blob(statement_.get(), column);
  return {static_cast<const char*>(bytes),
          static_cast<size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

int64_t Cursor::Integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

void Cursor::Bind(int index, int64_t number) {
  connection_.Check(sqlite3_bind_int64(statement_.get(), index, number));
}

void Cursor::Bind(int index, std::string_view text) {
  connection_.Check(sqlite3_bind_text64(statement_.get(), index, NonNull(text), text.size(),
                                        SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Cursor::Bind(int index, Blob blob) {
  connection_.Check(sqlite3_bind_blob64(statement_.get(), index, NonNull(blob.bytes),
                                        blob.bytes.size(), SQLITE_TRANSIENT));
}

void Cursor::Reset::operator()(sqlite3_stmt* statement) const { sqlite3_reset(statement); }

Connection::Connection(const std::string& uri, int flags, std::string name)
    : name_(std::move(name)) {
  sqlite3* database = nullptr;
  const int code = sqlite3_open_v2(uri.c_str(), &database,
                                   flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  database_.reset(database);
  Check(code);
  sqlite3_busy_timeout(database, kBusyTimeoutMs);
}

void Connection::Script(const std::string& sql) {
  Check(sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

int64_t Connection::TotalChanges() const { return sqlite3_total_changes64(database_.get()); }

bool Connection::Checkpoint() {
  return sqlite3_wal_checkpoint_v2(database_.get(), "main", SQLITE_CHECKPOINT_TRUNCATE, nullptr,
                                   nullptr) == SQLITE_OK;
}

void Connection::CheckpointOnClose(bool wanted) {
  sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, wanted ? 0 : 1, nullptr);
}

sqlite3_stmt* Connection::Prepared(const char* sql) {
  auto& statement = statements_[sql];
  if (statement == nullptr) {
    // To SQLite $2 is only a name, numbered by where it first stands.
    std::string numbered = sql;
    std::ranges::replace(numbered, '$', '?');
    sqlite3_stmt* prepared = nullptr;
    Check(sqlite3_prepare_v3(database_.get(), numbered.c_str(), -1, SQLITE_PREPARE_PERSISTENT,
                             &prepared, nullptr));
    statement.reset(prepared);
  }
  return statement.get();
}

int Connection::Changes() const { return sqlite3_changes(database_.get()); }

void Connection::Check(int code) const {
  if (code == SQLITE_OK) return;
  throw Error(StatusOf(code, name_, sqlite3_errmsg(database_.get()),
                       sqlite3_system_errno(database_.get())));
}

void Connection::Close::operator()(sqlite3* database) const { sqlite3_close(database); }
void Connection::Close::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Transaction::Transaction(Connection& connection, Kind kind)
    : connection_(connection), joined_(kind == Kind::kRead && Open()) {
  if (!joined_) connection_.Run(kind == Kind::kRead ? "BEGIN" : "BEGIN IMMEDIATE");
}

Transaction::~Transaction() {
  // After some errors SQLite has rolled back by itself.
  if (!joined_ && Open()) {
    sqlite3_exec(connection_.database_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

void Transaction::Commit() {
  if (!joined_) connection_.Run("COMMIT");
}

bool Transaction::Open() const { return sqlite3_get_autocommit(connection_.database_.get()) == 0; }

}  // namespace umwelt::sql
