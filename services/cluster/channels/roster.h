// Who is on each channel, through any node.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "services/cluster/peers/node_id.h"
#include "umwelt/v1/cluster.pb.h"

namespace umwelt {

// A channel, and a group of it. On a private channel, the group is a player's name in lower case.
using ChatGroup = std::pair<std::string, std::string>;

class Roster {
 public:
  // In place of what that node has said of the player. This node is kNone.
  void Set(NodeId node, const v1::ChatListener& listener) {
    v1::ChatListener& known = nodes_[node][listener.name()];
    Count(known, -1);
    known.set_name(listener.name());
    *known.mutable_tunings() = listener.tunings();
    Count(known, 1);
    if (known.tunings().empty()) nodes_[node].erase(listener.name());
  }

  void Forget(NodeId node) {
    for (const auto& [name, listener] : nodes_[node]) Count(listener, -1);
    nodes_.erase(node);
  }

  v1::RosterNews OwnPlayers() {
    v1::RosterNews news;
    for (const auto& [name, listener] : nodes_[NodeId::kNone]) *news.add_listeners() = listener;
    return news;
  }

  // Each with the number of nodes that have the player, as two may for a moment.
  const std::map<std::string, int>& NamesIn(const ChatGroup& group) const {
    static const std::map<std::string, int> kNobody;
    const auto found = groups_.find(group);
    return found == groups_.end() ? kNobody : found->second;
  }

 private:
  void Count(const v1::ChatListener& listener, int change) {
    for (const v1::ChatListener::Tuning& tuning : listener.tunings()) {
      const ChatGroup group(tuning.channel(), tuning.group());
      std::map<std::string, int>& names = groups_[group];
      names[listener.name()] += change;
      if (names[listener.name()] == 0) names.erase(listener.name());
      if (names.empty()) groups_.erase(group);
    }
  }

  std::map<NodeId, std::map<std::string, v1::ChatListener>> nodes_;
  std::map<ChatGroup, std::map<std::string, int>> groups_;
};

}  // namespace umwelt
