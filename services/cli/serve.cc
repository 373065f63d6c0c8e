#include "services/cli/subcommands.h"

namespace umwelt::cli {

void AddServe(CLI::App& /*app*/) {}

}  // namespace umwelt::cli
