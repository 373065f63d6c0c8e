#pragma once

#include <chrono>
#include <functional>
#include <thread>

#include "actors/rules/core/ids.h"

namespace umwelt::cluster {

// Polls `condition`, and returns whether it became true in time.
inline bool WaitUntil(Millis timeout, const std::function<bool()>& condition) {
  constexpr Millis kPoll(5);
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!condition()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(kPoll);
  }
  return true;
}

}  // namespace umwelt::cluster
