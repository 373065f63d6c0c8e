#include "actors/rules/place/stimuli/burst_log.h"

#include <algorithm>
#include <utility>

namespace umwelt {

void BurstLog::Add(Emission emission) {
  if (open_.size() >= kMaxBurstStimuli && open_.back().stimulus.id() != emission.stimulus.id())
    Close();
  open_.push_back(std::move(emission));
}

void BurstLog::Close() {
  if (open_.empty()) return;
  closed_.push_back(std::make_shared<const Burst>(world_, std::exchange(open_, {})));
  if (closed_.back()->audible()) audible_end_ = end();
}

std::span<const std::shared_ptr<const Burst>> BurstLog::Since(uint64_t number) const {
  return std::span(closed_).subspan(std::clamp(number, begin_, end()) - begin_);
}

void BurstLog::DropBefore(uint64_t number) {
  const size_t count = closed_.size() - Since(number).size();
  closed_.erase(closed_.begin(), closed_.begin() + static_cast<ptrdiff_t>(count));
  begin_ += count;
}

void BurstLog::Clear() {
  open_.clear();
  DropBefore(end());
}

}  // namespace umwelt
