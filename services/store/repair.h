// Repairs rows that cannot be decoded, or that a node wrote over an older copy of the store.
#pragma once

#include <string>
#include <vector>

#include <absl/status/statusor.h>

namespace umwelt {

// Makes the rows agree with each other, in one transaction, and returns a line for each change.
// Refuses a store that a server is using. It cannot tell which of two valid rows is older, so it
// keeps a consumed thing that has reappeared.
absl::StatusOr<std::vector<std::string>> RepairStore(const std::string& location, bool dry_run);

}  // namespace umwelt
