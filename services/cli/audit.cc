#include "services/cli/subcommands.h"

namespace umwelt::cli {

void AddAudit(CLI::App& /*app*/) {}

}  // namespace umwelt::cli
