#include "services/cluster/reload/reload_barrier.h"

#include <algorithm>

namespace umwelt {

ReloadBarrier::ReloadBarrier(AdminCalls& admin_calls, const std::set<NodeId>& nodes,
                             uint32_t revision, Millis suspension)
    : admin_calls_(admin_calls), revision_(revision), suspension_(suspension) {
  for (const NodeId node : nodes) {
    Participant& participant = participants_[node];
    participant.thread = std::jthread([this, node, &participant](const std::stop_token& stop) {
      KeepSuspended(stop, node, participant);
    });
  }
}

void ReloadBarrier::AwaitSuspension() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] {
    return std::ranges::all_of(participants_, [](const auto& entry) {
      return !entry.second.error.ok() || !HasPassed(entry.second.suspended_until);
    });
  });
}

void ReloadBarrier::End() {
  for (auto& [node, participant] : participants_) participant.thread.request_stop();
}

std::vector<std::string> ReloadBarrier::AwaitResumption() {
  std::vector<std::string> errors;
  for (auto& [node, participant] : participants_) {
    participant.thread.join();
    if (!participant.error.ok()) errors.emplace_back(participant.error.message());
  }
  return errors;
}

void ReloadBarrier::KeepSuspended(const std::stop_token& stop, NodeId node,
                                  Participant& participant) {
  std::unique_lock lock(mutex_, std::defer_lock);
  absl::Status status;
  while (status.ok() && !stop.stop_requested()) {
    status = SendOrder(node, v1::ReloadOrder::STEP_SUSPEND);
    lock.lock();
    participant.error = status;
    // Less than the whole suspension, which began before the answer came.
    participant.suspended_until = std::chrono::steady_clock::now() + suspension_ * 2 / 3;
    changed_.notify_all();
    changed_.wait_for(lock, stop, suspension_ / 3, [] { return false; });
    lock.unlock();
  }
  // A node that did not answer resumes when its suspension times out.
  if (!status.ok()) return;
  status = SendOrder(node, v1::ReloadOrder::STEP_RESUME);
  lock.lock();
  participant.error = status;
}

absl::Status ReloadBarrier::SendOrder(NodeId node, v1::ReloadOrder::Step step) {
  v1::ReloadOrder order;
  order.set_step(step);
  order.set_revision(revision_);
  return admin_calls_.RunOn(node, order);
}

}  // namespace umwelt
