#include "services/gateway/play/outbox.h"

#include <algorithm>
#include <utility>

namespace umwelt {

void Outbox::Add(Frame frame, Instant now) {
  Delivery delivery{.added = now, .percepts = std::move(frame.percepts)};
  if (!frame.results.empty()) {
    v1::PlayResponse results;
    for (v1::Result& result : frame.results) *results.add_results() = std::move(result);
    delivery.tail = results.SerializeAsString();
  }
  Count(deliveries_.emplace_back(std::move(delivery)));
}

void Outbox::AddAlone(const v1::PlayResponse& message, Instant now, bool first) {
  Delivery delivery{.added = now, .tail = message.SerializeAsString(), .alone = true};
  Count(*deliveries_.insert(first ? deliveries_.begin() : deliveries_.end(), std::move(delivery)));
}

void Outbox::Count(Delivery& delivery) {
  size_t bytes = delivery.tail.size();
  for (const EncodedPercept& percept : delivery.percepts) bytes += percept->size();
  delivery.weight = std::min(bytes, max_weight_);
  bytes_ += bytes;
  weight_ += delivery.weight;
}

void Outbox::Take(size_t frame_bytes, std::string& frame) {
  const size_t start = frame.size();
  const auto full = [&] { return frame.size() - start >= frame_bytes; };
  frame.reserve(start + std::min(bytes_, frame_bytes));
  while (true) {
    Delivery& next = deliveries_.front();
    while (next.percepts_taken < next.percepts.size() && !full()) {
      frame += *next.percepts[next.percepts_taken++];
    }
    if (next.percepts_taken < next.percepts.size()) break;
    frame += next.tail;
    const bool was_alone = next.alone;
    const bool had_results = !next.tail.empty();
    weight_ -= next.weight;
    deliveries_.pop_front();
    if (was_alone || full() || deliveries_.empty() || deliveries_.front().alone) break;
    if (had_results && !deliveries_.front().percepts.empty()) break;
  }
  bytes_ -= frame.size() - start;
}

void Outbox::Clear() {
  deliveries_.clear();
  bytes_ = 0;
  weight_ = 0;
}

}  // namespace umwelt
