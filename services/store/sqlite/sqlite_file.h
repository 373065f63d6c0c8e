// Opening and copying the file of a SQLite store. Each function throws sql::Error.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "services/store/core/store.h"
#include "services/store/sqlite/connection.h"
#include "services/store/sqlite/server_lock.h"

namespace umwelt {

struct SqliteFile {
  // With symbolic links resolved. Empty for a store in memory.
  std::filesystem::path path;
  // Declared before the connection, which it must outlive.
  std::unique_ptr<ServerLock> lock;
  sqlite::Connection db;
};

SqliteFile OpenSqliteFile(const std::string& location, Access access);
// An existing store, to be written by this process alone. Its schema is left as it is.
SqliteFile OpenUnmigrated(const std::string& location);

// A connection that leaves the files as they are, so long as it only reads. Errors use `name`.
sqlite::Connection OpenReader(const std::filesystem::path& file, const std::string& name);

// Reads only what has been checkpointed, and takes no lock.
sqlite::Connection OpenWithoutWal(const std::filesystem::path& file);

// Creates `target`, which must not exist, whole or not at all.
void CopySqliteFile(sqlite::Connection& source, const std::filesystem::path& target);

// Creates `target` likewise. `fill` is given empty tables, within a transaction.
void FillNewSqliteFile(const std::filesystem::path& target,
                       const std::function<void(sqlite::Connection&)>& fill);

}  // namespace umwelt
