// Time, threads and chance, as a node's code gets them.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>

#include "actors/rules/core/ids.h"

namespace umwelt {

using Instant = std::chrono::steady_clock::time_point;
inline constexpr Instant kNoDeadline = Instant::max();

// The default implementation is this machine. The cluster simulator has one for each process that
// it simulates. Code uses it through clock.h, threads.h and future.h.
class Platform {
 public:
  virtual ~Platform() = default;

  virtual Instant Now() const;
  virtual Time WallTime() const;
  virtual uint64_t Entropy();
  // Returns the function that waits for the thread to end. The thread has this Platform.
  virtual std::function<void()> StartThread(const char* name, std::function<void()> run);
  // It may return early.
  virtual void Wait(std::condition_variable& variable, std::unique_lock<std::mutex>& lock,
                    Instant deadline);
  virtual void Notify(std::condition_variable& variable, bool all);
};

inline constinit Platform this_machine;

// All that is local to a thread. The simulator swaps it whenever it runs another.
struct ThreadContext {
  Platform* platform = &this_machine;
  // The scheduler's, if this thread runs actors.
  void* worker = nullptr;
};

inline thread_local constinit ThreadContext thread_context;

inline Platform& ThisPlatform() { return *thread_context.platform; }

}  // namespace umwelt
