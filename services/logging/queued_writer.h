// Output that never blocks its producer, however slowly it is read.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>

namespace umwelt {

// Writes texts in order, on a thread of its own. Safe to call from any thread.
class QueuedWriter {
 public:
  // Returns whether it wrote all of the text. A sink may block for ever and so outlive the writer,
  // so it must own what it uses.
  using Sink = std::function<bool(std::string_view)>;

  static constexpr size_t kMaxQueuedBytes = 4 << 20;
  // How long Flush waits for one text, and for all of them.
  static constexpr std::chrono::seconds kStallTimeout{1};
  static constexpr std::chrono::seconds kFlushTimeout{5};

  explicit QueuedWriter(Sink sink, size_t max_queued_bytes = kMaxQueuedBytes);
  QueuedWriter(const QueuedWriter&) = delete;
  QueuedWriter& operator=(const QueuedWriter&) = delete;
  // Flushes, and abandons what is left.
  ~QueuedWriter();

  // Never waits. If the queue is full, it drops the text whole and returns false.
  bool Write(std::string text);

  // Waits until the sink has had all that is queued. False on a timeout.
  bool Flush();

  // The texts that found the queue full, or that the sink failed to write.
  uint64_t dropped() const;

 private:
  struct Queue;

  const std::shared_ptr<Queue> queue_;
  std::thread thread_;
};

// Blocks until all of `text` is written, even if the descriptor is non-blocking. If it returns
// false, errno says why.
bool WriteAll(int descriptor, std::string_view text);

// For a descriptor that stays open, such as standard output.
inline QueuedWriter::Sink DescriptorSink(int descriptor) {
  return [descriptor](std::string_view text) { return WriteAll(descriptor, text); };
}

}  // namespace umwelt
