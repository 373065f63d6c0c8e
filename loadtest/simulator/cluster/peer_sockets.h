// The PeerNetwork of a simulated node.
#pragma once

#include <memory>

#include "loadtest/simulator/machines/network.h"
#include "services/cluster/mesh/peer_network.h"

namespace umwelt::sim {

// For the current process. Its address is the number of its host.
std::unique_ptr<peer::PeerNetwork> OpenPeerSockets(Network& network);

}  // namespace umwelt::sim
