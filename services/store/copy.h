// Moving a whole world from one store to another.
#pragma once

#include <string>

#include <absl/status/statusor.h>

#include "umwelt/v1/report.pb.h"

namespace umwelt {

// Both are locations, as for OpenStore. No server may be using `from`, and `to` must be an empty
// database or a file that does not exist. A failure leaves both as they were.
absl::StatusOr<v1::CopyReport> CopyStore(const std::string& from, const std::string& to);

}  // namespace umwelt
