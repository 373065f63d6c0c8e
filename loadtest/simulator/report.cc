#include "loadtest/simulator/report.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "loadtest/simulator/cluster/rare_states.h"
#include "loadtest/simulator/faults.h"

namespace umwelt::sim {
namespace {

constexpr double kMicrosPerSecond = 1e6;

std::string TableOf(std::string_view title, const std::map<std::string, uint64_t>& counts) {
  std::string text = fmt::format("\n{}\n", title);
  for (const auto& [name, count] : counts) text += fmt::format("  {:<52}{:>9}\n", name, count);
  return text;
}

}  // namespace

Report::Report() {
  for (const std::string_view name : FaultNames()) faults_.emplace(name, 0);
  for (const std::string_view name : state::kSeen) states_.emplace(name, 0);
  for (const std::string_view name : state::kLogged) states_.emplace(name, 0);
}

void Report::Add(SeedOutcome outcome) {
  ++seeds_;
  simulated_micros_ += std::llround(outcome.simulated_seconds * kMicrosPerSecond);
  digest_ ^= outcome.digest;
  for (const auto& [name, count] : outcome.faults) faults_[name] += count;
  for (const auto& [name, count] : outcome.states) states_[name] += count;
  if (outcome.problems.empty()) return;
  failures_[outcome.seed] = std::move(outcome);
  if (failures_.size() <= kMaxTimelines) return;
  for (auto later = std::next(failures_.begin(), kMaxTimelines); later != failures_.end(); ++later)
    later->second.timeline = {};
}

std::string Report::Text(bool with_timelines) const {
  std::string text;
  for (const auto& [seed, failure] : failures_) {
    if (with_timelines && !failure.timeline.empty())
      text +=
          fmt::format("\nThe timeline of seed {}\n{}\n", seed, fmt::join(failure.timeline, "\n"));
  }
  text += TableOf("Faults", faults_) + TableOf("Rare states", states_) + '\n';
  for (const auto& [seed, failure] : failures_) {
    text += fmt::format("Seed {0} FAILED. Replay it with --seed {0}\n  {1}\n", seed,
                        fmt::join(failure.problems, "\n  "));
  }
  for (const std::string& name : Unreached()) text += fmt::format("NEVER REACHED: {}\n", name);
  return text +
         fmt::format("{} of {} passed, in {:.0f} simulated seconds. The digest is {:016x}.\n",
                     seeds_ - failures_.size(),
                     seeds_ == 1 ? "1 seed" : fmt::format("{} seeds", seeds_),
                     static_cast<double>(simulated_micros_) / kMicrosPerSecond, digest_);
}

std::string Report::Json() const {
  nlohmann::ordered_json failures = nlohmann::ordered_json::array();
  for (const auto& [seed, failure] : failures_) {
    failures.push_back(
        {{"seed", seed}, {"problems", failure.problems}, {"timeline", failure.timeline}});
  }
  const nlohmann::ordered_json report = {
      {"seeds", seeds_},
      {"failures", failures},
      {"simulated_seconds", static_cast<double>(simulated_micros_) / kMicrosPerSecond},
      {"faults", faults_},
      {"states", states_},
      {"unreached", Unreached()},
      {"digest", fmt::format("{:016x}", digest_)}};
  return report.dump() + '\n';
}

std::vector<std::string> Report::Unreached() const {
  std::vector<std::string> names;
  for (const auto* counts : {&faults_, &states_}) {
    for (const auto& [name, count] : *counts) {
      const bool rarest = std::ranges::count(state::kRarest, name) > 0;
      if (count == 0 && seeds_ >= (rarest ? kSeedsToReachAll : kSeedsToReachMost))
        names.push_back(name);
    }
  }
  return names;
}

}  // namespace umwelt::sim
