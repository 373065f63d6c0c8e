#include "services/cli/subcommands.h"

namespace umwelt::cli {

void AddSimulate(CLI::App& /*app*/) {}

}  // namespace umwelt::cli
