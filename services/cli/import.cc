#include "services/cli/subcommands.h"

namespace umwelt::cli {

void AddImport(CLI::App& /*app*/) {}

}  // namespace umwelt::cli
