#include "services/gateway/turnstile.h"

#include <absl/cleanup/cleanup.h>

namespace umwelt {

absl::Status Turnstile::Pass(const std::function<absl::Status()>& work) {
  {
    std::unique_lock lock(mutex_);
    if (!closed_ && arrived_ - left_ >= max_running_ + max_waiting_) {
      return absl::ResourceExhaustedError("the node is busy; try again in a few seconds");
    }
    const uint64_t ticket = arrived_++;
    moved_.wait(lock, [&] { return closed_ || ticket < left_ + max_running_; });
    if (closed_) return absl::UnavailableError("the node is stopping");
  }
  const absl::Cleanup leave = [this] {
    const std::lock_guard lock(mutex_);
    ++left_;
    moved_.notify_all();
  };
  return work();
}

void Turnstile::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  moved_.notify_all();
}

}  // namespace umwelt
