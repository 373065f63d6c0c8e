#include "services/cluster/reload/reload_barrier.h"

#include <algorithm>

namespace umwelt {

ReloadBarrier::ReloadBarrier(AdminCalls& admin_calls, const std::set<NodeId>& nodes,
                             uint32_t revision, Millis term)
    : admin_calls_(admin_calls), revision_(revision), term_(term) {
  for (const NodeId node : nodes) {
    Attendant& attendant = attendants_[node];
    attendant.thread = std::jthread(
        [this, node, &attendant](const std::stop_token& stop) { Attend(stop, node, attendant); });
  }
}

void ReloadBarrier::AwaitRest() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] {
    return std::ranges::all_of(attendants_, [](const auto& entry) {
      return !entry.second.fault.ok() || !HasPassed(entry.second.rests_until);
    });
  });
}

void ReloadBarrier::End() {
  for (auto& [node, attendant] : attendants_) attendant.thread.request_stop();
}

std::vector<std::string> ReloadBarrier::AwaitResumption() {
  std::vector<std::string> faults;
  for (auto& [node, attendant] : attendants_) {
    attendant.thread.join();
    if (!attendant.fault.ok()) faults.emplace_back(attendant.fault.message());
  }
  return faults;
}

void ReloadBarrier::Attend(const std::stop_token& stop, NodeId node, Attendant& attendant) {
  std::unique_lock lock(mutex_, std::defer_lock);
  absl::Status status;
  while (status.ok() && !stop.stop_requested()) {
    status = Order(node, v1::ReloadOrder::STEP_REST);
    lock.lock();
    attendant.fault = status;
    // Less than its term, which began before its answer came.
    attendant.rests_until = std::chrono::steady_clock::now() + term_ * 2 / 3;
    changed_.notify_all();
    changed_.wait_for(lock, stop, term_ / 3, [] { return false; });
    lock.unlock();
  }
  // One that could not be kept at rest goes on by itself.
  if (!status.ok()) return;
  status = Order(node, v1::ReloadOrder::STEP_RESUME);
  lock.lock();
  attendant.fault = status;
}

absl::Status ReloadBarrier::Order(NodeId node, v1::ReloadOrder::Step step) {
  v1::ReloadOrder order;
  order.set_step(step);
  order.set_revision(revision_);
  return admin_calls_.RunOn(node, order);
}

}  // namespace umwelt
