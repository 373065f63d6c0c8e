// The store that the nodes of a cluster share.
#pragma once

#include <memory>
#include <string>

#include "services/store/core/store.h"

namespace umwelt {

absl::StatusOr<std::unique_ptr<Store>> OpenPostgresStore(const std::string& url, Access access);

}  // namespace umwelt
