// The methods of admin.proto. Those that are not added by name go to WorldService::RunAdmin.
#pragma once

#include "services/cluster/sessions/world_service.h"
#include "services/gateway/accounts/accounts.h"
#include "services/gateway/admin/scoped_tokens.h"
#include "services/rpc/service.h"
#include "services/store/core/writer.h"

namespace umwelt {

// The references must outlive `service`.
void AddAdminMethods(Service& service, WorldService& world_service, Writer& writer,
                     Accounts& accounts, ScopedTokens& tokens, ReloadFiles reload);

// The part of AddAdminMethods that deals with players' accounts.
void AddAccountMethods(Service& service, Accounts& accounts);

}  // namespace umwelt
