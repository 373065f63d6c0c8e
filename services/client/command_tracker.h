// A client's side of "each command gets one result", across any number of streams.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <utility>

#include "umwelt/v1/game.pb.h"

namespace umwelt {

class CommandTracker {
 public:
  // Half of the unacknowledged results that a server keeps, so that it never has to drop one.
  static constexpr size_t kMaxInFlight = 64;

  void Add(v1::Command command) { waiting_.push_back(std::move(command)); }

  // The next command to send, numbered, if there is one and room for it. Only after a welcome.
  std::optional<v1::Command> TakeNext();

  // Rewrites the frame's results to exactly those of this client's unanswered commands.
  void MatchResults(v1::PlayResponse& frame);

  // For `PlayRequest.acknowledge`.
  uint64_t answered_through() const { return next_id_ - in_flight_.size() - 1; }
  size_t unanswered() const { return in_flight_.size() + waiting_.size(); }

 private:
  std::deque<v1::Command> waiting_;
  // Their ids are consecutive, and end just below `next_id_`.
  std::deque<v1::Command> in_flight_;
  uint64_t next_id_ = 1;
};

}  // namespace umwelt
