// The methods of game.proto.
#pragma once

#include "services/cluster/sessions/world_service.h"
#include "services/gateway/accounts/accounts.h"
#include "services/rpc/service.h"

namespace umwelt {

class GameService final : public Service {
 public:
  GameService(WorldService& world_service, Accounts& accounts);

  const Method& play() const { return play_; }

 private:
  const Method& play_ = Add("Play", v1::PlayRequest::default_instance(), /*handle=*/{});
};

}  // namespace umwelt
