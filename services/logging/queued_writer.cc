#include "services/logging/queued_writer.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <utility>

namespace umwelt {

// Shared with the thread, which is detached if the sink is stuck.
struct QueuedWriter::Queue {
  Queue(Sink sink, size_t max_bytes) : sink(std::move(sink)), max_bytes(max_bytes) {}

  void Drain() {
    std::unique_lock lock(mutex);
    for (;;) {
      filled.wait(lock, [this] { return closed || !texts.empty(); });
      if (closed) return;
      const std::string text = std::move(texts.front());
      texts.pop_front();
      lock.unlock();
      const bool written = sink(text);
      lock.lock();
      bytes -= text.size();
      ++finished;
      if (!written) ++dropped;
      progressed.notify_all();
    }
  }

  const Sink sink;
  const size_t max_bytes;
  std::mutex mutex;
  std::condition_variable filled;
  std::condition_variable progressed;
  std::deque<std::string> texts;
  // Includes the text being written.
  size_t bytes = 0;
  uint64_t accepted = 0;
  uint64_t finished = 0;
  uint64_t dropped = 0;
  bool closed = false;
};

QueuedWriter::QueuedWriter(Sink sink, size_t max_queued_bytes)
    : queue_(std::make_shared<Queue>(std::move(sink), max_queued_bytes)) {
  // The thread inherits this mask. So it never receives the SIGTERM that another thread waits for,
  // and a broken pipe is only a failed write.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  thread_ = std::thread([queue = queue_] { queue->Drain(); });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

QueuedWriter::~QueuedWriter() {
  const bool flushed = Flush();
  {
    const std::scoped_lock lock(queue_->mutex);
    queue_->closed = true;
  }
  queue_->filled.notify_one();
  if (flushed) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

bool QueuedWriter::Write(std::string text) {
  const std::scoped_lock lock(queue_->mutex);
  // An empty queue accepts a text of any size.
  if (queue_->bytes > 0 && queue_->bytes + text.size() > queue_->max_bytes) {
    ++queue_->dropped;
    return false;
  }
  queue_->bytes += text.size();
  ++queue_->accepted;
  queue_->texts.push_back(std::move(text));
  queue_->filled.notify_one();
  return true;
}

bool QueuedWriter::Flush() {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + kFlushTimeout;
  std::unique_lock lock(queue_->mutex);
  for (const uint64_t goal = queue_->accepted; queue_->finished < goal;) {
    const uint64_t before = queue_->finished;
    if (!queue_->progressed.wait_until(lock, std::min(deadline, Clock::now() + kStallTimeout),
                                       [&] { return queue_->finished > before; })) {
      return false;
    }
  }
  return true;
}

uint64_t QueuedWriter::dropped() const {
  const std::scoped_lock lock(queue_->mutex);
  return queue_->dropped;
}

bool WriteAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd writable{.fd = descriptor, .events = POLLOUT};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

}  // namespace umwelt
