// What has happened in one simulation, and what has gone wrong.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "loadtest/simulator/machines/scheduler.h"

namespace umwelt::sim {

class Timeline {
 public:
  using Counts = std::map<std::string, uint64_t>;

  struct Line {
    std::string who;
    std::string text;
  };

  // `watcher`, which may be empty, gets each line as it is written.
  Timeline(const Scheduler& scheduler, std::function<void(const std::string&)> watcher)
      : scheduler_(scheduler), watcher_(std::move(watcher)) {}

  void Note(const std::string& who, std::string_view what) {
    const auto micros = std::chrono::floor<std::chrono::microseconds>(scheduler_.now()).count();
    lines_.push_back({who, fmt::format("{:3}.{:06}  {:<9} {}", micros / 1'000'000,
                                       micros % 1'000'000, who, what)});
    if (watcher_) watcher_(lines_.back().text);
  }

  void NoteFault(const std::string& kind, std::string_view what) {
    ++faults_[kind];
    Note("FAULT", fmt::format("{}: {}", kind, what));
  }

  // See rare_states.h.
  void Reach(std::string_view state) { ++states_[std::string(state)]; }

  void Fail(const std::string& problem) {
    problems_.push_back(problem);
    Note("FAILED", problem);
  }

  const std::vector<Line>& lines() const { return lines_; }
  const Counts& faults() const { return faults_; }
  const Counts& states() const { return states_; }
  const std::vector<std::string>& problems() const { return problems_; }

 private:
  const Scheduler& scheduler_;
  const std::function<void(const std::string&)> watcher_;
  std::vector<Line> lines_;
  Counts faults_;
  Counts states_;
  std::vector<std::string> problems_;
};

}  // namespace umwelt::sim
