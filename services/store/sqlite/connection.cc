#include "services/store/sqlite/connection.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fmt/format.h>
#include <sqlite3.h>

namespace umwelt::sqlite {
namespace {

// How long to wait for another program's lock, such as that of an operator's sqlite3 shell.
constexpr int kBusyTimeoutMs = 2000;

// Tells an operator what is wrong, and what to do.
absl::Status StatusOf(const SQLite::Exception& error, const std::string& name, int os_error) {
  const std::string_view detail = error.what();
  switch (error.getErrorCode()) {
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

}  // namespace

Connection::Connection(const std::string& uri, int flags, const std::string& name) try
    : name_(name), database_(uri, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, kBusyTimeoutMs) {
} catch (const SQLite::Exception& error) {
  throw sql::Error(StatusOf(error, name, errno));
}

void Connection::Script(const std::string& sql) {
  TranslateErrors([&] { database_.exec(sql); });
}

bool Connection::Checkpoint() {
  return sqlite3_wal_checkpoint_v2(database_.getHandle(), "main", SQLITE_CHECKPOINT_TRUNCATE,
                                   nullptr, nullptr) == SQLITE_OK;
}

void Connection::CheckpointOnClose(bool wanted) {
  sqlite3_db_config(database_.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !wanted, nullptr);
}

void Connection::Throw(const SQLite::Exception& error) const {
  throw sql::Error(StatusOf(error, name_, sqlite3_system_errno(database_.getHandle())));
}

SQLite::Statement& Connection::Prepared(const char* sql) {
  if (const auto found = statements_.find(sql); found != statements_.end()) return found->second;
  // To SQLite $2 is only a name, which is numbered by where it first appears.
  std::string numbered = sql;
  std::ranges::replace(numbered, '$', '?');
  return statements_.try_emplace(sql, database_, numbered).first->second;
}

// After some errors SQLite rolls back by itself, so only SQLite knows.
bool Connection::InTransaction() const {
  return sqlite3_get_autocommit(database_.getHandle()) == 0;
}

}  // namespace umwelt::sqlite
