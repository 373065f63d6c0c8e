// What operators' commands do to the running world.
//
// A new command is a method in admin.proto, a handler in admin_handlers.cc and a verb in
// services/cli/admin. The gateway passes on every method that it has no handler of its own for.
#pragma once

#include "services/cluster/admin/admin_context.h"
#include "services/cluster/peers/admin_calls.h"

namespace umwelt {

// The parts must outlive `calls`.
void RegisterAdminHandlers(AdminCalls& calls, const NodeParts& parts);

}  // namespace umwelt
