#include "services/store/sqlite/sqlite_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <system_error>

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>
#include <sqlite3.h>

#include "services/store/sqlite/sqlite_schema.h"
#include "services/system/temporary.h"

namespace umwelt {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kSmallestDatabaseBytes = 512;

// FULL, because a command's OK promises that it survives a power cut.
constexpr const char* kServerSettings = R"sql(
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA journal_size_limit = 67108864;
  PRAGMA cache_size = -8192;
)sql";

[[noreturn]] void RefuseFile(absl::StatusCode code, const fs::path& file, std::string_view why) {
  throw sql::Error(absl::Status(code, fmt::format("{} {}", file.string(), why)));
}

[[noreturn]] void RefuseWithErrno(const fs::path& file, std::string_view what) {
  const int error = errno;
  RefuseFile(absl::ErrnoToStatusCode(error), file,
             fmt::format("{}: {}", what, std::generic_category().message(error)));
}

bool MayAccess(const fs::path& file, int mode) {
  return faccessat(AT_FDCWD, file.c_str(), mode, AT_EACCESS) == 0;
}

fs::path FolderOf(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

bool HasLog(const fs::path& file) { return MayAccess(file.string() + "-wal", F_OK); }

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
  RefuseFile(absl::StatusCode::kNotFound, file,
             fmt::format("cannot be made: there is no folder {}", FolderOf(file).string()));
}

// Says what SQLite would only call "unable to open database file".
void InspectPath(const fs::path& file, Access access) {
  constexpr auto kUnfit = absl::StatusCode::kFailedPrecondition;
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (status.type() == fs::file_type::not_found) {
    if (access != Access::kServe) RefuseFile(absl::StatusCode::kNotFound, file, "does not exist");
    RequireFolderOf(file);
    return;
  }
  if (!MayAccess(file, R_OK)) RefuseWithErrno(file, "cannot be read");
  if (fs::is_directory(status)) RefuseFile(kUnfit, file, "is a folder, and a store is a file");
  if (!fs::is_regular_file(status)) RefuseFile(kUnfit, file, "is not an ordinary file");
  // SQLite takes a file of one byte for an empty one, and would write over it.
  const uintmax_t bytes = fs::file_size(file, error);
  if (bytes > 0 && bytes < kSmallestDatabaseBytes) RefuseFile(kUnfit, file, "is not a database");
}

fs::path Resolved(const fs::path& file) {
  std::error_code error;
  fs::path resolved = fs::canonical(file, error);
  if (error) RefuseFile(absl::StatusCode::kNotFound, file, "cannot be found: " + error.message());
  return resolved;
}

// A connection that leaves the files as it finds them, so long as it only reads.
sql::Connection Observer(const fs::path& file, const std::string& name) {
  // One that may write would fold the log into the file when it closes.
  if (HasLog(file)) return {UriOf(file), SQLITE_OPEN_READONLY, name};
  // One that may not would leave an empty log behind.
  if (MayAccess(file, W_OK) && MayAccess(FolderOf(file), W_OK)) {
    return {UriOf(file), SQLITE_OPEN_READWRITE, name};
  }
  return {UriOf(file) + "?immutable=1", SQLITE_OPEN_READONLY, name};
}

sql::Connection Inspected(const fs::path& file, const std::string& name, Access access) {
  sql::Connection db = Observer(file, name);
  InspectSchema(db, access);
  StandInForMigrations(db);
  db.Script("PRAGMA query_only = ON");
  return db;
}

SqliteFile OpenToServe(const std::string& location) {
  auto lock = ServerLock::Take(location, /*to_write=*/true);
  if (!lock.ok()) throw sql::Error(lock.status());
  const fs::path file = Resolved(location);
  absl::Cleanup unmake = [&, created = (*lock)->created_file()] {
    if (!created) return;
    for (const char* suffix : {"", "-wal", "-shm"}) unlink((file.string() + suffix).c_str());
  };
  if (!MayAccess(FolderOf(file), W_OK)) {
    RefuseFile(absl::StatusCode::kPermissionDenied, location,
               "is in a read-only folder, where its log cannot be written");
  }
  Inspected(file, location, Access::kServe);

  sql::Connection db(UriOf(file), SQLITE_OPEN_READWRITE, location);
  db.Script(kServerSettings);
  MigrateSchema(db);
  std::move(unmake).Cancel();
  return {.path = file, .lock = *std::move(lock), .db = std::move(db)};
}

// Has `write` fill a file of another name, which then becomes `target`.
void MakeWhole(const fs::path& target, const std::function<void(const std::string&)>& write) {
  if (target.empty()) throw sql::Error(absl::InvalidArgumentError("a backup needs a file name"));
  RequireFolderOf(target);
  // A log left by an earlier file of that name would be replayed into the copy.
  if (MayAccess(target, F_OK) || HasLog(target)) {
    RefuseFile(absl::StatusCode::kAlreadyExists,
               HasLog(target) ? target.string() + "-wal" : target.string(),
               "already exists; a copy never replaces a file");
  }
  const absl::StatusOr<Temporary> partial = Temporary::PartialFile(target);
  if (!partial.ok()) {
    RefuseFile(partial.status().code(), target,
               fmt::format("cannot be made: {}", std::string(partial.status().message())));
  }
  write(partial->path());
  errno = partial->Become(target);
  if (errno != 0) RefuseWithErrno(target, "cannot be written");
}

}  // namespace

SqliteFile OpenSqliteFile(const std::string& location, Access access) {
  if (location == kInMemory) {
    if (access != Access::kServe) {
      RefuseFile(absl::StatusCode::kNotFound, location, "cannot be read by another program");
    }
    sql::Connection db(location, SQLITE_OPEN_READWRITE, location);
    MigrateSchema(db);
    return {.db = std::move(db)};
  }
  InspectPath(location, access);
  if (access == Access::kServe) return OpenToServe(location);
  const fs::path file = Resolved(location);
  absl::StatusOr<std::unique_ptr<ServerLock>> lock = nullptr;
  if (access == Access::kReadAlone) lock = ServerLock::Take(location, /*to_write=*/false);
  sql::ThrowUnlessOk(lock.status());
  return {.path = file, .lock = *std::move(lock), .db = Inspected(file, location, access)};
}

sql::Connection OpenWithoutLog(const fs::path& file) {
  return {UriOf(file) + "?immutable=1", SQLITE_OPEN_READONLY, file};
}

void CopySqliteFile(const fs::path& source, const fs::path& target) {
  MakeWhole(target, [&](const std::string& partial) {
    Observer(source, target.string()).Run("VACUUM INTO ?", partial);
  });
}

void CopySqliteFile(sql::Connection& source, const fs::path& target) {
  MakeWhole(target, [&](const std::string& partial) { source.Run("VACUUM INTO ?", partial); });
}

void FillNewSqliteFile(const fs::path& target, const std::function<void(sql::Connection&)>& fill) {
  MakeWhole(target, [&](const std::string& partial) {
    sql::Connection db(UriOf(partial), SQLITE_OPEN_READWRITE, target.string());
    // The file is synced once, at the end, and thrown away after any failure.
    db.Script("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF");
    MigrateSchema(db);
    sql::Transaction transaction(db, sql::Transaction::Kind::kWrite);
    fill(db);
    transaction.Commit();
  });
}

}  // namespace umwelt
