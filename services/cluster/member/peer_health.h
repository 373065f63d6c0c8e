// How the other nodes look from one of them.
#pragma once

#include <map>
#include <set>

#include "services/cluster/member/membership_store.h"

namespace umwelt::cluster {

struct PeerHealth {
  NodeId self = NodeId::kNone;
  std::set<NodeId> linked;
  // For how long IsCutOff has held.
  Millis cut_off_for{};

  int CountUnlinked(const ClusterView& view) const;
  // Of just two nodes that cannot reach each other, neither is the one that is cut off.
  bool IsCutOff(const ClusterView& view) const;
  // Whether any node takes shards.
  bool HasOpenHost(const ClusterView& view) const;

  // A node gives shards only to those that it can reach. But nobody can play in the shards of one
  // that reaches none, so when it is drained or has long been cut off it gives them to any that are
  // ready.
  std::map<NodeId, placement::NodeInfo> HostsIn(const ClusterView& view) const;
};

}  // namespace umwelt::cluster
