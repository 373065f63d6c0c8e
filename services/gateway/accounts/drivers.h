// The way in for a client that drives a creature: an admin token with a scope.
#pragma once

#include <string_view>

#include <absl/status/statusor.h>

#include "services/gateway/accounts/entrant.h"
#include "services/store/core/store.h"
#include "umwelt/v1/game.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

// Only a token that starts so is looked for among the store's admin tokens. It also helps to find
// one that has leaked.
inline constexpr std::string_view kScopedTokenPrefix = "umwelt-admin-";
// "Drive:KIND" allows only creatures of that kind.
inline constexpr std::string_view kDriveScope = "Drive";

// Errors are as for Accounts::Authenticate.
absl::StatusOr<Entrant> AdmitDriver(Store& store, const v1::World& world, const v1::Hello& hello);

}  // namespace umwelt
