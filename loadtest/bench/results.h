// What the benchmarks share. Whatever fails in one is thrown.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <absl/status/statusor.h>

#include "loadtest/swarm/conductor.h"

namespace umwelt::load {

struct BenchOptions {
  // The binary to measure. Empty for the one that was built with this.
  std::string umwelt;
  // More flags for `umwelt serve`.
  std::vector<std::string> serve_flags;
  // In place of a benchmark's own length.
  std::optional<int> seconds;
  int warm_up_seconds = 5;

  Pace PaceOf(std::chrono::nanoseconds interval, int usual_seconds) const {
    return {interval, warm_up_seconds, seconds.value_or(usual_seconds)};
  }
};

template <typename Value>
Value OrThrow(absl::StatusOr<Value> result) {
  if (!result.ok()) throw std::runtime_error(std::string(result.status().message()));
  return *std::move(result);
}

// Fills in one benchmark's findings.
class Sheet {
 public:
  explicit Sheet(v1::Benchmark& benchmark) : benchmark_(benchmark) {}

  void Report(const std::string& name, double value, const std::string& unit = "");
  // Each tells whether the goal holds.
  bool AtMost(double limit, const std::string& name, double value, const std::string& unit = "");
  bool Under(double limit, const std::string& name, double value, const std::string& unit = "");
  bool AtLeast(double limit, const std::string& name, double value, const std::string& unit = "");

  void Keep(const std::string& label, const v1::LoadReport& run);
  void Skip(const std::string& why) { benchmark_.set_skipped(why); }

 private:
  bool SetGoal(const char* relation, double limit, bool holds);

  v1::Benchmark& benchmark_;
};

}  // namespace umwelt::load
