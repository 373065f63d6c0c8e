// From what an operator writes after --store to a Store.
#pragma once

#include <memory>
#include <string>

#include <absl/status/statusor.h>

#include "services/store/core/store.h"

namespace umwelt {

// `location` is the path of a SQLite file, kInMemory, or a postgresql:// URL. What is refused is
// left as it was.
absl::StatusOr<std::unique_ptr<Store>> OpenStore(const std::string& location, Access access);

// Opens a store to serve it again, after it had gone back. It refuses one that is missing or empty,
// as that is how a copy that is being put back begins.
absl::StatusOr<std::unique_ptr<Store>> ReopenStore(const std::string& location,
                                                   const History& lost);

// Refuses what is neither a path nor a sound URL, without quoting it.
absl::Status CheckLocation(const std::string& location);

// The location with no password in it, for logs and messages.
std::string StoreName(const std::string& location);

}  // namespace umwelt
