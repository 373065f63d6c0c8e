// The stand-in for a node's gateway. It passes the protocol's messages between sockets and
// sessions.
#pragma once

#include <string>

#include "loadtest/simulator/machines/server.h"
#include "services/cluster/node.h"

namespace umwelt::sim {

// As on a real node of a cluster.
inline constexpr Span kHeartbeat = Millis(1500);

// A hello's token is the name of a playable kind. The first to use it gets a character of that
// kind.
class GamePort {
 public:
  GamePort(Network& network, Node& node, Writer& writer)
      : scheduler_(network.scheduler()),
        node_(node),
        writer_(writer),
        server_(network, Port::kGame, [this](const SocketPtr& socket) { return Play(socket); }) {}

 private:
  absl::Status Play(const SocketPtr& socket);
  absl::StatusOr<Account> LogIn(const std::string& name);

  Scheduler& scheduler_;
  Node& node_;
  Writer& writer_;
  Server server_;
};

}  // namespace umwelt::sim
