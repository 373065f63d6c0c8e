// Checks the invariants of a store.
#pragma once

#include <absl/status/statusor.h>

#include "services/store/core/store.h"
#include "umwelt/v1/report.pb.h"

namespace umwelt {

// Reads one snapshot of the store. Problems with its contents are in the report: an error means
// that the store could not be read.
absl::StatusOr<v1::AuditReport> Audit(Store& store);

}  // namespace umwelt
