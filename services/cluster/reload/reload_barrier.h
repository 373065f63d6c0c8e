// Keeps the other nodes suspended while this node publishes a revision.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "actors/platform/threads.h"
#include "services/cluster/peers/admin_calls.h"
#include "services/cluster/shards/node_lease.h"

namespace umwelt {

// Orders each node to suspend, again and again. Each has its own thread, so that a slow node does
// not let another's suspension time out.
class ReloadBarrier {
 public:
  // The nodes run `revision`, and each order suspends them for `suspension`.
  ReloadBarrier(AdminCalls& admin_calls, const std::set<NodeId>& nodes, uint32_t revision,
                Millis suspension);

  ~ReloadBarrier() { End(); }

  // Waits until each node is suspended, or has failed.
  void AwaitSuspension();
  // Orders the nodes to resume, without waiting.
  void End();
  // Waits until they have resumed, and returns their errors.
  std::vector<std::string> AwaitResumption();

 private:
  struct Participant {
    Instant suspended_until;
    absl::Status error;
    Thread thread;
  };

  void KeepSuspended(NodeId node, Participant& participant);
  absl::Status SendOrder(NodeId node, v1::ReloadOrder::Step step);

  AdminCalls& admin_calls_;
  const uint32_t revision_;
  const Millis suspension_;
  std::mutex mutex_;
  CondVar changed_;
  bool ended_ = false;
  std::map<NodeId, Participant> participants_;
};

}  // namespace umwelt
