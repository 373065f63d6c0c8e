#include "services/cluster/reload/reload_barrier.h"

#include <algorithm>

namespace umwelt {

ReloadBarrier::ReloadBarrier(AdminCalls& admin_calls, const std::set<NodeId>& nodes,
                             uint32_t revision, Millis suspension)
    : admin_calls_(admin_calls), revision_(revision), suspension_(suspension) {
  for (const NodeId node : nodes) {
    Participant& participant = participants_[node];
    participant.thread =
        Thread("reload", [this, node, &participant] { KeepSuspended(node, participant); });
  }
}

void ReloadBarrier::AwaitSuspension() {
  std::unique_lock lock(mutex_);
  changed_.Await(lock, [this] {
    return std::ranges::all_of(participants_, [](const auto& entry) {
      return !entry.second.error.ok() || !HasPassed(entry.second.suspended_until);
    });
  });
}

void ReloadBarrier::End() {
  const std::scoped_lock lock(mutex_);
  ended_ = true;
  changed_.NotifyAll();
}

std::vector<std::string> ReloadBarrier::AwaitResumption() {
  std::vector<std::string> errors;
  for (auto& [node, participant] : participants_) {
    participant.thread.Join();
    if (!participant.error.ok()) errors.emplace_back(participant.error.message());
  }
  return errors;
}

void ReloadBarrier::KeepSuspended(NodeId node, Participant& participant) {
  std::unique_lock lock(mutex_, std::defer_lock);
  absl::Status status;
  for (bool ended = false; status.ok() && !ended;) {
    status = SendOrder(node, v1::ReloadOrder::STEP_SUSPEND);
    lock.lock();
    participant.error = status;
    // Less than the whole suspension, which began before the answer came.
    participant.suspended_until = SteadyClock::now() + suspension_ * 2 / 3;
    changed_.NotifyAll();
    ended = changed_.Await(lock, [this] { return ended_; }, SteadyClock::now() + suspension_ / 3);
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
