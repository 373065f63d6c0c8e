// A Node that belongs to a cluster, with its links, its lease and its part in balancing shards.
#pragma once

#include <memory>

#include "services/cluster/member/membership_store.h"
#include "services/cluster/mesh/peer_network.h"
#include "services/cluster/node.h"

namespace umwelt::cluster {

// A node's ways to the rest of its cluster.
struct ClusterConnections {
  std::unique_ptr<peer::PeerNetwork> peers;
  std::unique_ptr<MembershipStore> membership;
  // Only for renewing the lease.
  std::unique_ptr<MembershipStore> lease;
};

class ClusterNode {
 public:
  // Joins the cluster whose store is `writer`'s. Returns once every shard can be reached, or when a
  // takeover should have been over.
  static absl::StatusOr<std::unique_ptr<ClusterNode>> Join(ClusterConnections connections,
                                                           v1::World content,
                                                           const WorldFolder& folder,
                                                           Writer& writer, Meter& meter,
                                                           const RuntimeOptions& runtime);

  // Without Leave, the others see a crash.
  virtual ~ClusterNode() = default;

  virtual Node& node() = 0;

  // Why the node must stop, or OK.
  virtual absl::Status FatalError() const = 0;

  // The steps of stopping. The node's players still play after the first, on other nodes' shards.
  virtual void HandOverShards() = 0;
  virtual absl::Status Leave(Millis timeout) = 0;
};

}  // namespace umwelt::cluster
