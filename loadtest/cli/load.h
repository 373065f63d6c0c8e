// `umwelt load`.
#pragma once

#include "services/cli/command_line.h"

namespace umwelt::cli {

void AddLoad(CLI::App& app);

}  // namespace umwelt::cli
