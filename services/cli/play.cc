#include "services/cli/subcommands.h"

namespace umwelt::cli {

void AddPlay(CLI::App& /*app*/) {}

}  // namespace umwelt::cli
