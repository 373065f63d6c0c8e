// A group of writes, in SQLite.
#pragma once

#include <span>
#include <vector>

#include "services/store/core/store.h"
#include "services/store/sqlite/connection.h"

namespace umwelt::sqlite {

// See Store::Commit. Needs a write transaction, and throws sql::Error.
std::vector<WriteResult> ApplyWrites(Connection& db, std::span<const Write> writes);

}  // namespace umwelt::sqlite
