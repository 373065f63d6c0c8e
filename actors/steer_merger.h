// Keeps steers from piling up in a mailbox. They have no results, so nothing else would bound them.
#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include "umwelt/v1/command.pb.h"

namespace umwelt {

// A steer in a message. Its sender may replace it until its receiver takes it.
class PendingSteer {
 public:
  explicit PendingSteer(v1::Steer steer) : steer_(std::move(steer)) {}

  // False if it is too late.
  bool Replace(const v1::Steer& steer) {
    const std::scoped_lock lock(mutex_);
    if (!taken_) steer_ = steer;
    return !taken_;
  }

  v1::Steer Take() {
    const std::scoped_lock lock(mutex_);
    taken_ = true;
    return steer_;
  }

 private:
  std::mutex mutex_;
  v1::Steer steer_;
  bool taken_ = false;
};

// The sender's end, for one thread at a time.
class SteerMerger {
 public:
  // What to post. Null if the steer has replaced one that is still in the mailbox.
  std::shared_ptr<PendingSteer> Offer(const v1::Steer& steer) {
    if (const auto posted = posted_.lock(); posted && posted->Replace(steer)) return nullptr;
    auto fresh = std::make_shared<PendingSteer>(steer);
    posted_ = fresh;
    return fresh;
  }

  // The next steer needs a message of its own: it follows a command, or has another receiver.
  void Break() { posted_.reset(); }

 private:
  std::weak_ptr<PendingSteer> posted_;
};

}  // namespace umwelt
