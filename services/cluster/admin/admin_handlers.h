// What operators' commands do to the running world.
//
// A new command is a method in admin.proto, a handler in admin_handlers.cc and a verb in
// services/cli/admin. The gateway passes on every method that it has no handler of its own for.
#pragma once

#include "services/cluster/peers/admin_calls.h"
#include "services/cluster/sessions/session_registry.h"
#include "services/cluster/shards/shard_table.h"
#include "services/store/core/writer.h"

namespace umwelt {

// The references must outlive `calls`.
void RegisterAdminHandlers(AdminCalls& calls, ActorRuntime& runtime, ShardTable& shards,
                           Writer& writer, SessionRegistry& sessions);

}  // namespace umwelt
