// Refuses a command that the server would close the stream for.
#pragma once

#include <cstddef>

#include <absl/status/status.h>

#include "umwelt/v1/command.pb.h"

namespace umwelt {

absl::Status CheckCommand(v1::Command command, size_t max_bytes);

}  // namespace umwelt
