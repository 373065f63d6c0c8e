#include "services/cluster/member/peer_health.h"

#include <algorithm>

#include "services/cluster/member/timing.h"

namespace umwelt::cluster {

int PeerHealth::CountUnlinked(const ClusterView& view) const {
  return static_cast<int>(std::ranges::count_if(view.nodes, [this](const auto& entry) {
    return entry.first != self && !linked.contains(entry.first);
  }));
}

bool PeerHealth::IsCutOff(const ClusterView& view) const {
  return linked.empty() && CountUnlinked(view) >= 2;
}

bool PeerHealth::HasOpenNode(const ClusterView& view) const {
  return std::ranges::any_of(NodesIn(view), [](const auto& entry) {
    return entry.second.state == placement::NodeState::kOpen;
  });
}

std::map<NodeId, placement::NodeInfo> PeerHealth::NodesIn(const ClusterView& view) const {
  using enum placement::NodeState;
  const auto own = view.nodes.find(self);
  const bool drained = own != view.nodes.end() && own->second.draining;
  const bool giving_up = linked.empty() && (drained || cut_off_for >= kCutOffTimeout);

  std::map<NodeId, placement::NodeInfo> nodes;
  for (const auto& [id, node] : view.nodes) {
    const bool trusted = id == self || linked.contains(id) || (giving_up && node.problem.empty());
    placement::NodeInfo& node_info = nodes[id] = {kOpen, node.age};
    if (!trusted || node.since_renewal > kSilenceTimeout) {
      node_info.state = kSilent;
    } else if (node.stopping) {
      node_info.state = kStopping;
    } else if (node.draining || (id == self && giving_up)) {
      node_info.state = kDraining;
    }
  }
  return nodes;
}

}  // namespace umwelt::cluster
