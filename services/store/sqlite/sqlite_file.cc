#include "services/store/sqlite/sqlite_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <system_error>

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>

#include "services/store/sqlite/sqlite_schema.h"
#include "services/system/temp_path.h"

namespace umwelt {
namespace {

namespace fs = std::filesystem;
using absl::StatusCode;

constexpr uintmax_t kSmallestDatabaseBytes = 512;

// FULL, because a command's OK promises that it survives a power cut.
constexpr const char* kServerSettings = R"sql(
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA journal_size_limit = 67108864;
  PRAGMA cache_size = -8192;
)sql";

[[noreturn]] void RefuseWithErrno(const fs::path& file, std::string_view what, int error) {
  sql::Refuse(file, fmt::format("{}: {}", what, std::generic_category().message(error)),
              absl::ErrnoToStatusCode(error));
}

bool MayAccess(const fs::path& file, int mode) {
  return faccessat(AT_FDCWD, file.c_str(), mode, AT_EACCESS) == 0;
}

fs::path FolderOf(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

bool HasWal(const fs::path& file) { return MayAccess(file.string() + "-wal", F_OK); }

std::string UriOf(const fs::path& file) {
  std::string uri = "file:";
  for (const unsigned char c : file.native()) {
    uri += std::isalnum(c) ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

void RequireFolderOf(const fs::path& file) {
  std::error_code error;
  if (fs::is_directory(FolderOf(file), error) || error == std::errc::permission_denied) return;
  sql::Refuse(file, "cannot be made: there is no folder " + FolderOf(file).string(),
              StatusCode::kNotFound);
}

// Gives a precise error where SQLite would only say "unable to open database file".
void CheckPath(const fs::path& file, Access access) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (status.type() == fs::file_type::not_found) {
    if (access != Access::kServe) sql::Refuse(file, "does not exist", StatusCode::kNotFound);
    return RequireFolderOf(file);
  }
  if (!MayAccess(file, R_OK)) RefuseWithErrno(file, "cannot be read", errno);
  if (fs::is_directory(status)) sql::Refuse(file, "is a folder, and a store is a file");
  if (!fs::is_regular_file(status)) sql::Refuse(file, "is not an ordinary file");
  // SQLite takes a file of one byte for an empty one, and would overwrite it.
  const uintmax_t bytes = fs::file_size(file, error);
  if (bytes > 0 && bytes < kSmallestDatabaseBytes) sql::Refuse(file, "is not a database");
}

fs::path CanonicalPath(const fs::path& file) {
  std::error_code error;
  fs::path resolved = fs::canonical(file, error);
  if (error) sql::Refuse(file, "cannot be found: " + error.message(), StatusCode::kNotFound);
  return resolved;
}

sqlite::Connection OpenCheckedReader(const fs::path& file, const std::string& name, Access access) {
  sqlite::Connection db = OpenReader(file, name);
  CheckSchema(db, access);
  db.Script("PRAGMA query_only = ON");
  return db;
}

SqliteFile OpenToWrite(const std::string& location, bool migrate) {
  auto lock = std::make_unique<ServerLock>(location, /*to_write=*/true);
  const fs::path file = CanonicalPath(location);
  absl::Cleanup remove_if_new = [&, created = lock->created_file()] {
    if (!created) return;
    for (const char* suffix : {"", "-wal", "-shm"}) unlink((file.string() + suffix).c_str());
  };
  if (!MayAccess(FolderOf(file), W_OK)) {
    sql::Refuse(location, "is in a read-only folder, where its log cannot be written",
                StatusCode::kPermissionDenied);
  }
  // A reader checks the file first, so that a file that is refused is left as it was.
  OpenCheckedReader(file, location, Access::kServe);

  sqlite::Connection db(UriOf(file), SQLite::OPEN_READWRITE, location);
  db.Script(kServerSettings);
  if (migrate) MigrateSchema(db);
  std::move(remove_if_new).Cancel();
  return {.path = file, .lock = std::move(lock), .db = std::move(db)};
}

// Has `write` fill a temporary file, which is then renamed to `target`.
void CreateAtomically(const fs::path& target,
                      const std::function<void(const std::string&)>& write) {
  if (target.empty()) throw sql::Error(absl::InvalidArgumentError("a backup needs a file name"));
  RequireFolderOf(target);
  // A WAL left by an earlier file of that name would be replayed into the copy.
  if (MayAccess(target, F_OK) || HasWal(target)) {
    sql::Refuse(target.string() + (HasWal(target) ? "-wal" : ""),
                "already exists; a copy never replaces a file", StatusCode::kAlreadyExists);
  }
  const absl::StatusOr<TempPath> partial = TempPath::PartialFile(target);
  if (!partial.ok()) {
    sql::Refuse(target, "cannot be made: " + std::string(partial.status().message()),
                partial.status().code());
  }
  write(partial->path());
  const int error = partial->RenameTo(target);
  if (error != 0) RefuseWithErrno(target, "cannot be written", error);
}

}  // namespace

SqliteFile OpenSqliteFile(const std::string& location, Access access) {
  if (location == kInMemory) {
    if (access != Access::kServe) {
      sql::Refuse(location, "cannot be read by another program", StatusCode::kNotFound);
    }
    sqlite::Connection db(location, SQLite::OPEN_READWRITE, location);
    MigrateSchema(db);
    return {.db = std::move(db)};
  }
  CheckPath(location, access);
  if (access == Access::kServe) return OpenToWrite(location, /*migrate=*/true);
  const fs::path file = CanonicalPath(location);
  std::unique_ptr<ServerLock> lock;
  if (access == Access::kReadAlone) lock = std::make_unique<ServerLock>(location, false);
  return {.path = file, .lock = std::move(lock), .db = OpenCheckedReader(file, location, access)};
}

SqliteFile OpenUnmigrated(const std::string& location) {
  // First as a reader, which refuses a missing file rather than creating it.
  OpenSqliteFile(location, Access::kReadAlone);
  return OpenToWrite(location, /*migrate=*/false);
}

sqlite::Connection OpenReader(const fs::path& file, const std::string& name) {
  // A read-write connection would checkpoint the WAL when it closes.
  if (HasWal(file)) return {UriOf(file), SQLite::OPEN_READONLY, name};
  // A read-only connection would leave an empty WAL behind.
  if (MayAccess(file, W_OK) && MayAccess(FolderOf(file), W_OK)) {
    return {UriOf(file), SQLite::OPEN_READWRITE, name};
  }
  return {UriOf(file) + "?immutable=1", SQLite::OPEN_READONLY, name};
}

sqlite::Connection OpenWithoutWal(const fs::path& file) {
  return {UriOf(file) + "?immutable=1", SQLite::OPEN_READONLY, file};
}

// Not the backup API of SQLite::Backup: its copy stays in WAL mode, and SqliteGuard relies on the
// mode to notice a backup that has been copied over the served file.
void CopySqliteFile(sqlite::Connection& source, const fs::path& target) {
  CreateAtomically(target, [&](const std::string& file) { source.Run("VACUUM INTO ?", file); });
}

void FillNewSqliteFile(const fs::path& target,
                       const std::function<void(sqlite::Connection&)>& fill) {
  CreateAtomically(target, [&](const std::string& file) {
    sqlite::Connection db(UriOf(file), SQLite::OPEN_READWRITE, target);
    // The file is synced once, at the end, and deleted after any failure.
    db.Script("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF");
    MigrateSchema(db);
    sql::ThrowUnlessOk(db.Transact(sqlite::Connection::Kind::kWrite, [&] { fill(db); }));
  });
}

}  // namespace umwelt
