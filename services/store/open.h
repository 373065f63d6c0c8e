// Opens the store that --store names.
#pragma once

#include <memory>
#include <string>

#include <absl/status/statusor.h>

#include "services/store/core/store.h"

namespace umwelt {

// `location` is the path of a SQLite file, kInMemory, or a postgresql:// URL. A store that is
// refused is left as it was.
absl::StatusOr<std::unique_ptr<Store>> OpenStore(const std::string& location, Access access);

// Opens a store to serve it again, after a rollback. Refuses a store that is missing or
// empty, since a restore may be in progress.
absl::StatusOr<std::unique_ptr<Store>> ReopenStore(const std::string& location,
                                                   const CommitHistory& lost);

// Refuses what is neither a path nor a valid URL, without quoting it.
absl::Status CheckLocation(const std::string& location);

// The location with no password in it, for logs and messages.
std::string StoreName(const std::string& location);

}  // namespace umwelt
