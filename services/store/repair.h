// Repairs rows that cannot be decoded, or that a node wrote over an older copy of the store.
#pragma once

#include <string>
#include <vector>

#include <absl/status/statusor.h>

namespace umwelt {

// Makes the rows agree with each other, in one transaction, and returns a line for each change.
// Refuses a store that a server is using. There is no telling which of two valid rows is the older,
// so a thing that was spent and has come back stays.
absl::StatusOr<std::vector<std::string>> RepairStore(const std::string& location, bool dry_run);

}  // namespace umwelt
