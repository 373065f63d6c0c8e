// The methods of game.proto.
#pragma once

#include <string>

#include "services/cluster/sessions/world_service.h"
#include "services/gateway/accounts/accounts.h"
#include "services/net/trusted_proxies.h"
#include "services/rpc/call_limiter.h"
#include "services/rpc/service.h"

namespace umwelt {

class GameService final : public Service {
 public:
  GameService(WorldService& world_service, Accounts& accounts, TrustedProxies proxies);

  const Method& play() const { return play_; }

  // See TrustedProxies::Origin.
  std::string Origin(const grpc::ServerContext& call) const { return OriginOf(call, proxies_); }

 private:
  const TrustedProxies proxies_;
  const Method& play_ = Add("Play", v1::PlayRequest::default_instance(), /*handle=*/{});
};

}  // namespace umwelt
