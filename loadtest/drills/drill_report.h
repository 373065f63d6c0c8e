// The table that the drills print.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace umwelt::load {

using Seconds = std::chrono::duration<double>;

struct Goals {
  std::optional<Seconds> pause;
  std::optional<Seconds> resume;
  // Otherwise a miss is only reported, as for a time that depends on the machine's speed alone.
  bool binding = true;
};

struct FaultResult {
  std::string name;
  Goals goals;
  int commands = 0;
  size_t broken_streams = 0;
  // The longest of any shard.
  Seconds pause{};
  // From the fault until the last of the victim's clients had an OK through another node.
  std::optional<Seconds> resume;
  bool failed = false;
};

class DrillReport {
 public:
  // Prints the heading.
  DrillReport();

  // Prints a line.
  void Add(const FaultResult& result);
  // Prints the least and the greatest times of each fault.
  void PrintRanges() const;
  bool MetBindingGoals() const;

 private:
  std::vector<FaultResult> results_;
};

}  // namespace umwelt::load
