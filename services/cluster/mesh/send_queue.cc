#include "services/cluster/mesh/send_queue.h"

#include "services/logging/log.h"

namespace umwelt::peer {

void SendQueue::Push(v1::PeerMessage message) {
  const size_t size = message.ByteSizeLong();
  std::unique_lock lock(mutex_);
  if (cancel_ == nullptr) return meter_.Count(Counter::kDroppedPeerMessages, 1);
  messages_.emplace_back(std::move(message), size);
  bytes_ += size;
  meter_.Adjust(Gauge::kQueuedPeerBytes, static_cast<int64_t>(size));
  const bool overflowed = bytes_ > kMaxBytes;
  lock.unlock();
  changed_.NotifyOne();
  if (!overflowed) return;
  log::Warning("peer does not keep up");
  Break();
}

std::optional<v1::PeerBatch> SendQueue::Take() {
  std::unique_lock lock(mutex_);
  changed_.Await(lock, [this] { return cancel_ == nullptr || !messages_.empty(); });
  if (cancel_ == nullptr) return std::nullopt;
  v1::PeerBatch batch;
  size_t taken = 0;
  for (; !messages_.empty() && taken < kBatchBytes; messages_.pop_front()) {
    *batch.add_messages() = std::move(messages_.front().first);
    taken += messages_.front().second;
  }
  bytes_ -= taken;
  meter_.Adjust(Gauge::kQueuedPeerBytes, -static_cast<int64_t>(taken));
  meter_.Count(Counter::kPeerMessages, batch.messages_size());
  return batch;
}

void SendQueue::Break() {
  const std::scoped_lock lock(mutex_);
  if (cancel_ == nullptr) return;
  std::exchange(cancel_, nullptr)();
  meter_.Count(Counter::kDroppedPeerMessages, std::exchange(messages_, {}).size());
  meter_.Adjust(Gauge::kQueuedPeerBytes, -static_cast<int64_t>(std::exchange(bytes_, 0)));
  changed_.NotifyAll();
}

}  // namespace umwelt::peer
