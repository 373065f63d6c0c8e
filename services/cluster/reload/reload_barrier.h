// The other nodes' part in a reload, as the node that reloads sees it.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "services/cluster/peers/admin_calls.h"
#include "services/cluster/shards/lease_gate.h"

namespace umwelt {

// Has the nodes rest, and keeps them at it. Each has a thread of its own, so that one that is slow
// to answer lets no other's rest run out.
class ReloadBarrier {
 public:
  // The nodes run `revision`, and rest for `term` each time that they are told to.
  ReloadBarrier(AdminCalls& admin_calls, const std::set<NodeId>& nodes, uint32_t revision,
                Millis term);

  // Waits until each node is resting, or has failed to.
  void AwaitRest();
  // Has them go on. It does not wait.
  void End();
  // Waits until they have, and tells what went wrong with any.
  std::vector<std::string> AwaitResumption();

 private:
  struct Attendant {
    Expiry rests_until;
    absl::Status fault;
    std::jthread thread;
  };

  void Attend(const std::stop_token& stop, NodeId node, Attendant& attendant);
  absl::Status Order(NodeId node, v1::ReloadOrder::Step step);

  AdminCalls& admin_calls_;
  const uint32_t revision_;
  const Millis term_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<NodeId, Attendant> attendants_;
};

}  // namespace umwelt
