// What many seeds have come to.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "loadtest/simulator/seed.h"

namespace umwelt::sim {

class Report {
 public:
  // Fewer seeds are not expected to reach every fault and rare state, or the rarest of those.
  static constexpr uint64_t kSeedsToReachMost = 48;
  static constexpr uint64_t kSeedsToReachAll = 2000;
  // Later failures are listed without their timelines.
  static constexpr size_t kMaxTimelines = 3;

  Report();

  void Add(SeedOutcome outcome);
  bool passed() const { return failures_.empty() && Unreached().empty(); }

  std::string Text(bool with_timelines) const;
  std::string Json() const;

 private:
  std::vector<std::string> Unreached() const;

  uint64_t seeds_ = 0;
  // In whole microseconds, so that the order in which seeds end does not show in the sum.
  int64_t simulated_micros_ = 0;
  uint64_t digest_ = 0;
  std::map<std::string, uint64_t> faults_;
  std::map<std::string, uint64_t> states_;
  std::map<uint64_t, SeedOutcome> failures_;
};

}  // namespace umwelt::sim
