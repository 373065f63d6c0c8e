// The flags of `umwelt serve` that say who may have an account.
#pragma once

#include "services/cli/subcommands.h"
#include "services/gateway/config/options.h"

namespace umwelt::cli {

void AddIdentityFlags(CLI::App& command, GatewayOptions& gateway);

}  // namespace umwelt::cli
