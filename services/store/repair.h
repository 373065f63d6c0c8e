// Mends a store in which a node has written its memory over an older copy.
#pragma once

#include <string>
#include <vector>

#include <absl/status/statusor.h>

namespace umwelt {

// Makes the rows agree with each other, in one transaction, and gives a line for each change. It
// refuses a store that a server is using. It cannot tell which of two sound rows is the older, so a
// thing that was spent and has come back stays.
absl::StatusOr<std::vector<std::string>> RepairStore(const std::string& location, bool dry_run);

}  // namespace umwelt
