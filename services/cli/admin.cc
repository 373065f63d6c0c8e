#include "services/cli/subcommands.h"

namespace umwelt::cli {

void AddAdmin(CLI::App& /*app*/) {}

}  // namespace umwelt::cli
