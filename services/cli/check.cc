#include "services/cli/subcommands.h"

namespace umwelt::cli {

void AddCheck(CLI::App& /*app*/) {}

}  // namespace umwelt::cli
