// The revisions of a SQLite store. Each function needs a transaction, and throws sql::Error.
#pragma once

#include <optional>

#include "services/store/sql.h"
#include "services/store/store.h"

namespace umwelt::sqlite {

// These do what their namesakes in Store do.
std::optional<Revision> NewestRevision(sql::Connection& db);
Revision Publish(sql::Connection& db, const v1::World& world);

}  // namespace umwelt::sqlite
