// Checks what must be true of any store.
#pragma once

#include <absl/status/statusor.h>

#include "services/store/core/store.h"
#include "umwelt/v1/report.pb.h"

namespace umwelt {

// Reads the store as of one moment. What is wrong with its contents is in the report: an error
// means that it could not be read.
absl::StatusOr<v1::AuditReport> Audit(Store& store);

}  // namespace umwelt
