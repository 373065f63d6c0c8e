#include "loadtest/ecology/talk_tally.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include <fmt/format.h>

namespace umwelt {
namespace {

constexpr int64_t kDayMs = int64_t{24} * 3600 * 1000;
// Each listener notes an utterance in its own next cycle.
constexpr int64_t kSameUtteranceMs = 1500;

}  // namespace

void TalkTally::Add(const v1::DialogTrace& trace) {
  const v1::Information& said = trace.said();
  const size_t hash = std::hash<std::string>()(fmt::format(
      "{} {} {} {}", static_cast<int>(trace.purpose()), said.name(), said.text(), said.number()));
  const auto [when, what] = std::exchange(latest_[trace.speaker()], {trace.time_ms(), hash});
  if (what == hash && trace.time_ms() - when <= kSameUtteranceMs) return;
  if (trace.time_ms() >= day_ends_ms_) {
    EndDay();
    day_ends_ms_ = trace.time_ms() + kDayMs;
  }
  ++summary_.utterances;
  ++today_[hash];
  seen_->set(hash % kHashes);
}

TalkTally::Summary TalkTally::Finish() {
  EndDay();
  summary_.distinct = seen_->count();
  return summary_;
}

void TalkTally::EndDay() {
  std::vector<int> counts;
  for (const auto& [hash, count] : std::exchange(today_, {})) counts.push_back(count);
  latest_.clear();
  if (counts.empty()) return;
  std::ranges::sort(counts, std::greater());
  const double all = std::accumulate(counts.begin(), counts.end(), 0.0);
  counts.resize(4);
  summary_.most_share_of_four = std::max(summary_.most_share_of_four,
                                         std::accumulate(counts.begin(), counts.end(), 0.0) / all);
}

}  // namespace umwelt
