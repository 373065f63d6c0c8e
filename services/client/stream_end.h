// What the end of a stream means.
#pragma once

#include <optional>

#include <absl/status/status.h>

#include "umwelt/v1/game.pb.h"

namespace umwelt {

// The last frame tells more than the status, but may never have arrived.
absl::Status CauseOfEnd(const absl::Status& status, const std::optional<v1::Closed>& closed);

// After any other cause, a stream is resumed.
bool IsFinal(const absl::Status& cause);

}  // namespace umwelt
