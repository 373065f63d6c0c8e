// The messages waiting to be sent on one link.
#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

#include "actors/meter.h"
#include "actors/platform/threads.h"
#include "umwelt/v1/cluster.pb.h"

namespace umwelt::peer {

// A live link never skips a message. If the queue overflows, the link is broken, which both ends
// can recover from. Safe to call from any thread.
class SendQueue {
 public:
  static constexpr size_t kMaxBytes = 32 << 20;
  // A batch ends with the message that takes it past this.
  static constexpr size_t kBatchBytes = 256 << 10;

  // `cancel` ends the stream. It is called once, by the first Break.
  SendQueue(Meter& meter, std::function<void()> cancel)
      : meter_(meter), cancel_(std::move(cancel)) {}

  void Push(v1::PeerMessage message);
  // Waits for a message, and returns a batch of the queued ones. Empty once the link is broken.
  std::optional<v1::PeerBatch> Take();
  // Drops the queued messages, and all later ones.
  void Break();

 private:
  Meter& meter_;
  std::mutex mutex_;
  CondVar changed_;
  // Null once it is broken.
  std::function<void()> cancel_;
  std::deque<std::pair<v1::PeerMessage, size_t>> messages_;
  size_t bytes_ = 0;
};

}  // namespace umwelt::peer
