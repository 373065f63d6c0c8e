// What all the players of one Place may spend on long searches for paths.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "actors/rules/core/ids.h"

namespace umwelt {

class SearchBudget {
 public:
  // A second's worth may be spent at once.
  static constexpr int kCellsPerSecond = 500'000;

  bool IsInDebt(Time now) const { return paid_ > now + std::chrono::seconds(1); }
  void Spend(int64_t cells, Time now) {
    paid_ = std::max(paid_, now) + Millis(cells * 1000 / kCellsPerSecond);
  }

 private:
  // When the searches so far will have been paid for.
  Time paid_;
};

}  // namespace umwelt
