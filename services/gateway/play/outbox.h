// What waits to be sent on one stream, and how it is cut into frames.
#pragma once

#include <cstddef>
#include <deque>
#include <limits>
#include <string>
#include <vector>

#include "actors/platform/clock.h"
#include "actors/rules/core/frame.h"
#include "umwelt/v1/game.pb.h"

namespace umwelt {

// Protobuf merges concatenated messages, so a frame is a series of encoded PlayResponses.
class Outbox {
 public:
  explicit Outbox(size_t max_weight = std::numeric_limits<size_t>::max())
      : max_weight_(max_weight) {}

  void Add(Frame frame, Instant now);
  // Gives the message a frame to itself, as for a notice or a heartbeat. `first` jumps the queue.
  void AddAlone(const v1::PlayResponse& message, Instant now, bool first = false);

  // Appends the next frame to `frame`. Deliveries share a frame as long as reading its percepts,
  // and then its results, keeps their order.
  void Take(size_t frame_bytes, std::string& frame);

  void Clear();

  bool empty() const { return deliveries_.empty(); }
  size_t size() const { return deliveries_.size(); }
  size_t bytes() const { return bytes_; }
  // The sum of the sizes of the deliveries that wait, each counted as at most `max_weight`.
  size_t weight() const { return weight_; }
  // When the oldest delivery was added.
  Instant oldest() const { return deliveries_.front().added; }

 private:
  struct Delivery {
    Instant added;
    std::vector<EncodedPercept> percepts;
    size_t percepts_taken = 0;
    // The encoded fields that follow the percepts.
    std::string tail;
    bool alone = false;
    size_t weight = 0;
  };

  void Count(Delivery& delivery);

  const size_t max_weight_;
  std::deque<Delivery> deliveries_;
  size_t bytes_ = 0;
  size_t weight_ = 0;
};

}  // namespace umwelt
