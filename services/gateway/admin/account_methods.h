// The methods of admin.proto that deal with a player's account.
#pragma once

#include "services/cluster/sessions/world_service.h"
#include "services/gateway/accounts/accounts.h"
#include "services/rpc/service.h"
#include "services/store/core/writer.h"

namespace umwelt {

// The references must outlive `service`.
void AddAccountMethods(Service& service, WorldService& world_service, Writer& writer,
                       Accounts& accounts);

}  // namespace umwelt
