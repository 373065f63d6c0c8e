// Carries work from a Player's thread to the one that has the terminal.
#pragma once

#include <sys/eventfd.h>
#include <unistd.h>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

namespace umwelt {

class TerminalInbox {
 public:
  TerminalInbox() = default;
  TerminalInbox(const TerminalInbox&) = delete;
  TerminalInbox& operator=(const TerminalInbox&) = delete;
  ~TerminalInbox() { close(descriptor_); }

  // Readable while there is work.
  int descriptor() const { return descriptor_; }

  // Blocks while the inbox is full, so that the server sees a slow reader if nobody reads our
  // output.
  void Put(std::function<void()> work) {
    std::unique_lock lock(mutex_);
    emptied_.wait(lock, [&] { return work_.size() < kCapacity; });
    work_.push_back(std::move(work));
    eventfd_write(descriptor_, 1);
  }

  void RunAll() {
    std::unique_lock lock(mutex_);
    eventfd_t ignored = 0;
    eventfd_read(descriptor_, &ignored);
    const std::vector<std::function<void()>> taken = std::exchange(work_, {});
    lock.unlock();
    emptied_.notify_all();
    for (const auto& work : taken) work();
  }

 private:
  static constexpr size_t kCapacity = 256;

  const int descriptor_ = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  std::mutex mutex_;
  std::condition_variable emptied_;
  std::vector<std::function<void()>> work_;
};

}  // namespace umwelt
