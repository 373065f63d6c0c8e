// The part of StimuliDispatcher that serves players at strides, and creatures on the beat.
#include <algorithm>
#include <cmath>

#include "actors/rules/place/stimuli/stimuli_dispatcher.h"

namespace umwelt {
namespace {

// Neighbours perceive the same things. So if they run one after another, those things are in the
// processor's cache.
void SortBySpot(std::vector<Listener*>& listeners) {
  std::vector<std::pair<uint64_t, Listener*>> by_spot;
  by_spot.reserve(listeners.size());
  for (Listener* listener : listeners)
    by_spot.emplace_back(listener->entity->cache.key.value_or(0), listener);
  std::ranges::stable_sort(by_spot, {}, &std::pair<uint64_t, Listener*>::first);
  std::ranges::transform(by_spot, listeners.begin(), &std::pair<uint64_t, Listener*>::second);
}

}  // namespace

void StimuliDispatcher::ScheduleStride() {
  if (continuous_.empty() || (!lasting_.moving() && strides_owed_ == 0)) {
    strides_owed_ = 0;
    return stride_due_.reset();
  }
  const bool in_turns = throng() || strides_owed_ > 0;
  const Millis shortest = in_turns                       ? kThrongStride
                          : lasting_.ground() != nullptr ? kStride
                                                         : kOpenStride;
  if (stride_due_ && *stride_due_ <= now_ + shortest) return;
  skips_strides_ = !in_turns && MaySkipStrides();
  const Time steady_until = now_ + (skips_strides_ ? kSlowStride : Millis(0));
  // On the ticks of the clock, so that the node sends the frames of many Places in one go.
  const Time when = steady_until + shortest - (steady_until.time_since_epoch() % shortest);
  stride_due_ = std::min(when, stride_due_.value_or(when));
}

// A player can tell which strides it needs, unless the light on a walker changes. A relay cannot.
bool StimuliDispatcher::MaySkipStrides() {
  // Among more entities, it costs less to assume a change than to find out.
  constexpr size_t kFewEntities = 32;
  if (lasting_.ground() != nullptr || contents_.all().size() > kFewEntities ||
      !lasting_.lights().IsEvenWithin(std::hypot(place_.extent().x(), place_.extent().y()))) {
    return false;
  }
  for (const auto& [relay_visit, listener] : continuous_) {
    if (!listener->relay) continue;
    for (const auto& [visit, entity] : contents_.all()) {
      if (entity.exit == nullptr && listener->MayNoticeMotion(entity)) return false;
    }
  }
  return true;
}

void StimuliDispatcher::RequestStride(Time when) {
  if (stride_due_) stride_due_ = std::min(*stride_due_, when);
}

void StimuliDispatcher::Stride() {
  const uint64_t turns = throng() || strides_owed_ > 0 ? kThrongTurns : 1;
  const uint64_t turn = ++strides_ % turns;
  CloseBurst();
  strides_owed_ = std::max(strides_owed_ - 1, 0);
  stride_due_.reset();
  ScheduleStride();
  std::vector<Listener*> served;
  for (const auto& [visit, listener] : continuous_) {
    if (listener->turn % turns == turn && (lasting_.moving() || HasUndelivered(*listener)))
      served.push_back(listener);
  }
  if (turns > 1) SortBySpot(served);
  for (Listener* listener : served) Deliver(*listener, false);
  if (on_beat_.empty()) DropDeliveredBursts();
}

int64_t StimuliDispatcher::beat_turns() const {
  constexpr int64_t kMaxTurns = 20;
  if (on_beat_.size() < kHerd && turns_taken_ == 0) return 1;
  return std::clamp<int64_t>(Millis(world_.settings().beat_ms()) / kHerdTurn, 1, kMaxTurns);
}

void StimuliDispatcher::Beat() {
  const int64_t turns = beat_turns();
  CloseBurst();
  if (turns == 1) {
    FetchAhead(on_beat_);
    effects_.list.reserve(effects_.list.size() + on_beat_.size());
    for (const auto& [visit, listener] : on_beat_) Beat(*listener);
    return DropDeliveredBursts();
  }
  if (turns_taken_ == 0) OrderBeat();
  const int64_t first = std::ssize(beat_order_) * turns_taken_ / turns;
  const int64_t end = std::ssize(beat_order_) * ++turns_taken_ / turns;
  for (int64_t i = first; i < end; ++i) {
    if (beat_order_[i] != nullptr) Beat(*beat_order_[i]);
  }
  if (turns_taken_ < turns) return;
  turns_taken_ = 0;
  DropDeliveredBursts();
}

void StimuliDispatcher::Beat(Listener& listener) {
  const bool thinks = listener.type == Listener::Type::kBrain;
  if (thinks || lasting_.moving() || HasUndelivered(listener)) Deliver(listener, thinks);
  listener.next_burst = bursts_.end();
}

void StimuliDispatcher::OrderBeat() {
  beat_order_.clear();
  for (const auto& [visit, listener] : on_beat_) beat_order_.push_back(listener);
  SortBySpot(beat_order_);
  for (size_t i = 0; i < beat_order_.size(); ++i) beat_order_[i]->turn = i;
}

}  // namespace umwelt
