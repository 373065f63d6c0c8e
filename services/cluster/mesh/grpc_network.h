// The PeerNetwork, over gRPC.
#pragma once

#include <memory>

#include "actors/meter.h"
#include "services/cluster/mesh/options.h"
#include "services/cluster/mesh/peer_network.h"

namespace umwelt::peer {

class GrpcNetwork : public PeerNetwork {
 public:
  // Binds the port.
  static absl::StatusOr<std::unique_ptr<GrpcNetwork>> Open(Options options, Meter& meter);

  virtual Address bound() const = 0;
};

}  // namespace umwelt::peer
