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
  // With no links in it. Empty for a store in memory.
  std::filesystem::path path;
  // Declared before the connection, which it must outlive.
  std::unique_ptr<ServerLock> lock;
  sql::Connection db;
};

SqliteFile OpenSqliteFile(const std::string& location, Access access);

// For reading what has been checkpointed. It takes no lock.
sql::Connection OpenWithoutLog(const std::filesystem::path& file);

// Makes `target`, which must not exist, whole or not at all.
void CopySqliteFile(const std::filesystem::path& source, const std::filesystem::path& target);
void CopySqliteFile(sql::Connection& source, const std::filesystem::path& target);

// Makes `target` likewise, from empty tables that `fill` is given within a transaction.
void FillNewSqliteFile(const std::filesystem::path& target,
                       const std::function<void(sql::Connection&)>& fill);

}  // namespace umwelt
