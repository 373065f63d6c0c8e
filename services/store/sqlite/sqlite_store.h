// The store of a lone node.
#pragma once

#include <memory>
#include <string>

#include "services/store/core/store.h"

namespace umwelt {

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::string& location, Access access);

}  // namespace umwelt
