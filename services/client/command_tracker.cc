#include "services/client/command_tracker.h"

#include <algorithm>

namespace umwelt {

std::optional<v1::Command> CommandTracker::TakeNext() {
  if (waiting_.empty() || in_flight_.size() == kMaxInFlight) return std::nullopt;
  in_flight_.push_back(std::move(waiting_.front()));
  waiting_.pop_front();
  in_flight_.back().set_id(next_id_++);
  return in_flight_.back();
}

void CommandTracker::MatchResults(v1::PlayResponse& frame) {
  google::protobuf::RepeatedPtrField<v1::Result> given;
  given.Swap(frame.mutable_results());
  uint64_t done_below = given.empty() ? 0 : given.rbegin()->command_id() + 1;
  if (frame.has_welcome()) done_below = std::max<uint64_t>(1, frame.welcome().next_command_id());

  for (; !in_flight_.empty() && in_flight_.front().id() < done_below; in_flight_.pop_front()) {
    const uint64_t id = in_flight_.front().id();
    const auto found = std::find_if(given.begin(), given.end(),
                                    [&](const v1::Result& one) { return one.command_id() == id; });
    v1::Result& result = *frame.add_results();
    if (found != given.end()) {
      result = std::move(*found);
    } else {
      // Another client of this character has received the result.
      result.set_command_id(id);
      result.set_outcome(v1::OUTCOME_ALREADY_ANSWERED);
    }
  }
  if (!frame.has_welcome()) return;
  for (; !in_flight_.empty(); in_flight_.pop_back())
    waiting_.push_front(std::move(in_flight_.back()));
  next_id_ = done_below;
}

}  // namespace umwelt
