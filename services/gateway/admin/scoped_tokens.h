// Who may make an admin call: the holder of the node's admin token, or of a stored one whose scope
// has that call.
#pragma once

#include <string>
#include <string_view>

#include <absl/status/statusor.h>

#include "services/gateway/config/options.h"
#include "services/net/throttle.h"
#include "services/rpc/caller.h"
#include "services/store/core/writer.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt {

// Safe to call from any thread. Its calls block, and do what admin.proto says.
class ScopedTokens {
 public:
  ScopedTokens(const GatewayOptions& options, Writer& writer)
      : options_(options), writer_(writer), failures_(options.identity.admin_token_attempts) {}

  // `call` is a method, which any scope for it allows, or "Send:NAME". The store is read each time,
  // so that a revoked token stops at once on every node.
  absl::Status Authorize(const Caller& caller, std::string_view call);

  absl::StatusOr<v1::CreateAdminTokenResponse> Create(const v1::CreateAdminTokenRequest& request);
  absl::StatusOr<v1::ListAdminTokensResponse> List(const v1::ListAdminTokensRequest& request);
  absl::StatusOr<v1::RevokeAdminTokenResponse> Revoke(const v1::RevokeAdminTokenRequest& request);

 private:
  const GatewayOptions& options_;
  Writer& writer_;
  Throttle failures_;
};

}  // namespace umwelt
