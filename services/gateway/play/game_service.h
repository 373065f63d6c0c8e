// The methods of game.proto.
#pragma once

#include <string>

#include "services/cluster/sessions/world_service.h"
#include "services/gateway/accounts/accounts.h"
#include "services/net/proxies.h"
#include "services/rpc/service.h"

namespace umwelt {

class GameService final : public Service {
 public:
  GameService(WorldService& world_service, Accounts& accounts, Proxies proxies);

  // `tag` comes out of the queue when a client calls Play, or the server has shut down.
  void AwaitPlay(grpc::ServerContext& call, RawStream& stream, grpc::ServerCompletionQueue& queue,
                 void* tag);

  // See Proxies::Origin.
  std::string Origin(const grpc::ServerContext& call) const;

 private:
  const Proxies proxies_;
  const int play_;
};

}  // namespace umwelt
