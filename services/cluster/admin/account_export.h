// The document that a player gets of all that is theirs. docs/accounts.md describes it.
#pragma once

#include <cstddef>

#include <absl/status/statusor.h>

#include "services/cluster/admin/admin_context.h"

namespace umwelt {

// Under the 4 MB that a gRPC client takes by default.
inline constexpr size_t kMaxExportBytes = 3 << 20;

// Reads only the store, so any node can answer. The request has a character's name or id. INTERNAL,
// with its file and line, if a script fails, and OUT_OF_RANGE beyond kMaxExportBytes.
absl::StatusOr<v1::ExportResponse> ExportAccount(AdminContext& context,
                                                 const v1::AccountRequest& request);

}  // namespace umwelt
