#include "loadtest/drills/drill_report.h"

#include <algorithm>
#include <iostream>
#include <set>
#include <span>

#include <fmt/format.h>

namespace umwelt::load {
namespace {

constexpr const char* kColumns = "{:<52}{:>9}{:>7}{:>16}{:>7}{:>16}{:>6}  {}\n";

std::string RangeOf(const std::vector<Seconds>& times) {
  if (times.empty()) return "";
  const auto [least, most] = std::ranges::minmax(times);
  if (times.size() == 1) return fmt::format("{:.2f} s", most.count());
  return fmt::format("{:.2f} to {:.2f} s", least.count(), most.count());
}

std::string GoalOf(std::optional<Seconds> goal) {
  return goal ? fmt::format("{} s", goal->count()) : "";
}

bool IsSlow(const FaultResult& run) {
  return (run.goals.pause && run.pause > *run.goals.pause) ||
         (run.goals.resume && run.resume > *run.goals.resume);
}

// `runs` are of one fault.
void PrintLine(std::span<const FaultResult> runs) {
  int commands = 0;
  size_t broken_streams = 0;
  std::vector<Seconds> pauses;
  std::vector<Seconds> resumes;
  for (const FaultResult& run : runs) {
    commands += run.commands;
    broken_streams += run.broken_streams;
    if (run.failed) continue;
    pauses.push_back(run.pause);
    if (run.resume) resumes.push_back(*run.resume);
  }
  const Goals& goals = runs.front().goals;
  const char* verdict = "hold";
  if (std::ranges::any_of(runs, IsSlow)) verdict = goals.binding ? "TOO SLOW" : "hold, but slow";
  if (pauses.size() < runs.size()) verdict = "FAILED";
  std::cout << fmt::format(kColumns, runs.front().name, commands, broken_streams, RangeOf(pauses),
                           GoalOf(goals.pause), RangeOf(resumes), GoalOf(goals.resume), verdict)
            << std::flush;
}

}  // namespace

DrillReport::DrillReport() {
  std::cout << fmt::format(kColumns, "Fault", "Commands", "Breaks", "Pause", "Goal", "Resume",
                           "Goal", "Checks")
            << std::flush;
}

void DrillReport::Add(const FaultResult& result) {
  results_.push_back(result);
  PrintLine({&result, 1});
}

void DrillReport::PrintRanges() const {
  std::cout << "\nOver all runs:\n";
  std::set<std::string> printed;
  for (const FaultResult& first : results_) {
    if (!printed.insert(first.name).second) continue;
    std::vector<FaultResult> runs = results_;
    std::erase_if(runs, [&](const FaultResult& run) { return run.name != first.name; });
    PrintLine(runs);
  }
}

bool DrillReport::MetBindingGoals() const {
  return std::ranges::none_of(
      results_, [](const FaultResult& run) { return run.goals.binding && IsSlow(run); });
}

}  // namespace umwelt::load
