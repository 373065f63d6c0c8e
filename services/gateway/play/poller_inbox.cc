#include "services/gateway/play/poller_inbox.h"

#include <utility>

#include "services/rpc/queue_time.h"

namespace umwelt {

// The alarm is set under the lock, since once the tag has been taken the queue may be shut down.
void PollerInbox::Post(void* tag) {
  const std::scoped_lock lock(mutex_);
  tags_.push_back(tag);
  posted_.notify_one();
  if (waiting_on_queue_ && !std::exchange(alarm_set_, true)) alarm_.Set(&queue_, QueueNow(), this);
}

bool PollerInbox::NoteEvent(const void* tag) {
  const std::scoped_lock lock(mutex_);
  waiting_on_queue_ = false;
  if (tag == this) alarm_set_ = false;
  return tag == this;
}

void PollerInbox::Sleep(std::chrono::microseconds span) {
  std::unique_lock lock(mutex_);
  posted_.wait_for(lock, span, [this] { return !tags_.empty(); });
}

std::vector<void*> PollerInbox::Take() {
  const std::scoped_lock lock(mutex_);
  waiting_on_queue_ = tags_.empty();
  return std::exchange(tags_, {});
}

}  // namespace umwelt
