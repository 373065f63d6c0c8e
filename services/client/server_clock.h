// The server's clock, as it looks from here.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <deque>

#include "umwelt/v1/game.pb.h"

namespace umwelt {

// Goes by the frame that came quickest, among the latest.
class ServerClock {
 public:
  void Observe(const v1::PlayResponse& frame) {
    if (frame.has_welcome()) offsets_.clear();
    if (offsets_.size() == kSamples) offsets_.pop_front();
    offsets_.push_back(static_cast<double>(frame.time_ms()) - LocalMs());
  }

  double NowMs() const { return LocalMs() + (offsets_.empty() ? 0 : std::ranges::max(offsets_)); }

 private:
  static constexpr size_t kSamples = 32;

  static double LocalMs() {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::milli>(now).count();
  }

  std::deque<double> offsets_;
};

}  // namespace umwelt
