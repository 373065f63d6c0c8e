// Which nodes can take shards, as far as this node can tell.
#pragma once

#include <map>
#include <set>

#include "services/cluster/member/membership_store.h"

namespace umwelt::cluster {

struct PeerHealth {
  NodeId self = NodeId::kNone;
  std::set<NodeId> linked;
  // For how long IsCutOff has been true.
  Millis cut_off_for{};

  int CountUnlinked(const ClusterView& view) const;
  // If there are only two nodes, neither counts as cut off from the other.
  bool IsCutOff(const ClusterView& view) const;
  // Whether any node takes shards.
  bool HasOpenNode(const ClusterView& view) const;

  // A node gives shards only to nodes that it can reach. But nobody can play in the shards of a
  // node that reaches none, so when it is drained or has long been cut off it gives them to any
  // ready node.
  std::map<NodeId, placement::NodeInfo> NodesIn(const ClusterView& view) const;
};

}  // namespace umwelt::cluster
