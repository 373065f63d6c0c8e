// Lets a few threads at a time do something costly, in the order they came.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>

#include <absl/status/status.h>

namespace umwelt {

class Turnstile {
 public:
  Turnstile(size_t max_running, size_t max_waiting)
      : max_running_(max_running), max_waiting_(max_waiting) {}

  // Waits its turn, then gives what `work` gives. RESOURCE_EXHAUSTED if too many are waiting.
  absl::Status Pass(const std::function<absl::Status()>& work);

  // Turns away, with UNAVAILABLE, those who wait and those yet to come.
  void Close();

 private:
  const size_t max_running_;
  const size_t max_waiting_;
  std::mutex mutex_;
  std::condition_variable moved_;
  uint64_t arrived_ = 0;
  uint64_t left_ = 0;
  bool closed_ = false;
};

}  // namespace umwelt
