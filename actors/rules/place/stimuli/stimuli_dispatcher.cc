#include "actors/rules/place/stimuli/stimuli_dispatcher.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "actors/rules/perception/sense_model.h"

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

StimuliDispatcher::StimuliDispatcher(const World& world, const v1::Place& place,
                                     const Containment& contents, LastingStimuli& lasting,
                                     OpportunityTracker& opportunities, Effects& effects,
                                     Millis flush_interval, const Time& now)
    : world_(world),
      place_(place),
      contents_(contents),
      lasting_(lasting),
      opportunities_(opportunities),
      effects_(effects),
      flush_interval_(flush_interval),
      now_(now),
      bursts_(world) {}

void StimuliDispatcher::Join(Entity& entity, std::optional<v1::Result> result) {
  using enum Listener::Type;
  CloseBurst();  // Earlier stimuli are not for the new listener.
  Listener& listener = listeners_.try_emplace(entity.visit, world_, place_, entity).first->second;
  listener.next_burst = bursts_.end();
  if (result) listener.result = std::make_unique<v1::Result>(*std::move(result));
  listener.turn = listener.type == kContinuous ? joined_++ : 0;
  if (listener.relay) relays_[entity.visit] = &listener;
  Count(listener, 1);
  if (listener.type == kActionRelay) return;
  (listener.type == kContinuous ? continuous_ : on_beat_)[entity.visit] = &listener;
  // When a herd is loaded, each of it would otherwise need a snapshot, and see only half of it.
  if (listener.type == kContinuous || contents_.all().size() < kHerd)
    return Deliver(listener, false);
  joining_[entity.visit] = &listener;
}

void StimuliDispatcher::Leave(const Entity& entity) {
  Listener& listener = listeners_.at(entity.visit);
  CloseBurst();
  if (HasBursts(listener, false) || listener.result || listener.steered ||
      joining_.contains(entity.visit)) {
    Deliver(listener, false);
  }
  Count(listener, -1);
  if (listener.turn < beat_order_.size() && beat_order_[listener.turn] == &listener)
    beat_order_[listener.turn] = nullptr;
  for (Listeners* some : {&continuous_, &on_beat_, &relays_, &urgent_brains_, &joining_})
    some->erase(entity.visit);
  listeners_.erase(entity.visit);
}

void StimuliDispatcher::Count(const Listener& listener, int change) {
  for (const Listener::Receptor& receptor : listener.receptors) {
    const auto count =
        std::ranges::find(receptors_, receptor.medium, &std::pair<const v1::Medium*, int>::first);
    (count != receptors_.end() ? *count : receptors_.emplace_back(receptor.medium, 0)).second +=
        change;
  }
}

bool StimuliDispatcher::HasReceptorFor(const v1::Medium& medium) const {
  return std::ranges::any_of(
      receptors_, [&](const auto& count) { return count.first == &medium && count.second > 0; });
}

Listener* StimuliDispatcher::FindListener(Handle handle) {
  const Entity* entity = contents_.Find(handle);
  const auto found = listeners_.find(entity == nullptr ? 0 : entity->visit);
  return found == listeners_.end() ? nullptr : &found->second;
}

void StimuliDispatcher::Emit(v1::Stimulus stimulus, Entity* origin) {
  ++effects_.stimuli;
  const v1::Medium& medium = world_.medium(stimulus.medium());
  if (!HasReceptorFor(medium)) return;
  if (series_) {
    if (*series_ == 0) series_ = stimulus.id();
    stimulus.set_series(*series_);
  }
  const bool repeated = OfferToRelays(stimulus, medium);
  if (medium.key() == kSound && stimulus.intensity() >= kStartling)
    Startle(stimulus, medium, origin);
  if (stimulus.action().has_target())
    MarkUrgent(FindListener(Handle{stimulus.action().target().handle()}));
  const auto locate = [&](const v1::Party& party) -> std::optional<LineEnd> {
    const bool shown = party.handle() != 0 && stimulus.hops() == 0 && IsVisual(medium.key());
    const Entity* entity = shown ? contents_.Find(Handle{party.handle()}) : nullptr;
    if (entity == nullptr) return std::nullopt;
    return LineEnd{entity->motion().At(now_), entity->outermost().footprint};
  };
  const std::optional<LineEnd> object_at = locate(stimulus.action().object());
  const std::optional<LineEnd> target_at = locate(stimulus.action().target());
  bursts_.Add({&medium, std::move(stimulus),
               origin != nullptr ? lasting_.StateOf(*origin) : nullptr, lasting_.ground(), repeated,
               object_at, target_at});
  changed_ = true;
}

// An action is relayed again only if it has come by a shorter way. So however the relays are
// connected, each passes it on at most kMaxRelayHops times in each medium.
bool StimuliDispatcher::OfferToRelays(const v1::Stimulus& stimulus, const v1::Medium& medium) {
  const auto is_same = [&](const RelayedAction& before) {
    return before.id == stimulus.id() && before.medium == &medium && before.hops <= stimulus.hops();
  };
  if (stimulus.hops() > 0 && std::ranges::any_of(relayed_, is_same)) return true;
  const auto takes = [&](const Listener::Receptor& receptor) {
    return receptor.medium == &medium && Reaches(stimulus.intensity(), receptor.min_intensity);
  };
  bool relayed = false;
  for (const auto& [visit, relay] : relays_) {
    if (std::ranges::none_of(relay->receptors, takes)) continue;
    MarkUrgent(relay);
    relayed = true;
  }
  if (relayed) relayed_.push_back({stimulus.id(), &medium, stimulus.hops()});
  if (relayed_.size() > kRememberedActions) relayed_.erase(relayed_.begin());
  return false;
}

void StimuliDispatcher::Startle(const v1::Stimulus& stimulus, const v1::Medium& medium,
                                const Entity* origin) {
  const auto startle = [&](Listener* listener) {
    if (listener != nullptr && listener->type == Listener::Type::kBrain &&
        std::ranges::count(listener->receptors, &medium, &Listener::Receptor::medium) > 0) {
      MarkUrgent(listener);
    }
  };
  if (origin == nullptr || medium.falloff() == 0) {
    for (const auto& [visit, listener] : on_beat_) startle(listener);
    return;
  }
  const double fades = std::pow(stimulus.intensity() * 10 / kStartling, 1 / medium.falloff());
  for (const Entity* near : lasting_.Near(origin->motion().At(now_), medium.near() * fades))
    startle(FindListener(near->handle));
}

void StimuliDispatcher::MarkUrgent(Listener* listener) {
  if (listener == nullptr || listener->type == Listener::Type::kUncontrolled) return;
  if (std::exchange(listener->urgent, true)) return;
  if (listener->relay) {
    listener->next_burst = bursts_.end();
    relays_urgent_ = true;
  } else if (listener->type == Listener::Type::kBrain) {
    urgent_brains_[listener->entity->visit] = listener;
  }
}

void StimuliDispatcher::SendResult(Handle listener, v1::Result result, bool at_once) {
  Listener* found = FindListener(listener);
  if (found == nullptr) return;
  found->result = std::make_unique<v1::Result>(std::move(result));
  if (found->type != Listener::Type::kContinuous) return;
  if (at_once) {
    CloseBurst();
    Deliver(*found, false);
  } else {
    changed_ = true;
  }
}

void StimuliDispatcher::SendExitView(Handle listener, v1::Glimpse glimpse) {
  FindListener(listener)->glimpse = std::make_shared<const v1::Glimpse>(std::move(glimpse));
}

void StimuliDispatcher::SendSteered(Handle listener, v1::Percept echo) {
  Listener* found = FindListener(listener);
  if (found == nullptr) return;
  found->steered = std::make_shared<const v1::Percept>(std::move(echo));
  changed_ = true;
}

void StimuliDispatcher::SendExitPrompt(Handle listener, const v1::Exit& exit) {
  Listener* found = FindListener(listener);
  if (found == nullptr) return;
  found->exit_to_take = &exit;
  CloseBurst();
  Deliver(*found, false);
}

std::optional<Time> StimuliDispatcher::due() const {
  if (!flush_due_ || !stride_due_) return flush_due_ ? flush_due_ : stride_due_;
  return std::min(*flush_due_, *stride_due_);
}

void StimuliDispatcher::FlushIfDue(Urgency urgency) {
  for (const auto& [visit, listener] : std::exchange(joining_, {})) Deliver(*listener, false);
  if (std::exchange(relays_urgent_, false)) {
    CloseBurst();
    for (const auto& [visit, relay] : relays_) {
      if (relay->urgent) Deliver(*relay, false);
    }
  }
  const bool lasting_changed =
      std::exchange(checked_version_, lasting_.version()) != lasting_.version();
  changed_ |= lasting_changed;
  if (std::exchange(changed_, false) && (!continuous_.empty() || !urgent_brains_.empty())) {
    const Time when = NextFlush(urgency == Urgency::kPrompt || !urgent_brains_.empty());
    flush_due_ = std::min(when, flush_due_.value_or(when));
    if (throng() && lasting_changed) strides_owed_ = kThrongTurns;
    ScheduleStride();
  }
  if (stride_due_ && *stride_due_ <= now_) Stride();
  if (flush_due_ && *flush_due_ <= now_) Flush();
  // If only exits listen, nothing else would ever empty the log.
  if (continuous_.empty() && on_beat_.empty()) bursts_.Clear();
  effects_.stimuli += lasting_.TakeCreatedCount();
}

Time StimuliDispatcher::NextFlush(bool prompt) const {
  const Time earliest = (prompt ? last_flush_ : now_) + flush_interval_;
  if (continuous_.size() < kCrowd || flush_interval_ == Millis(0) || now_ - last_flush_ >= kLull)
    return earliest;
  // The last flush may have been a little after its tick.
  const Time after = std::max(now_, last_flush_ + (flush_interval_ / 2));
  return after + flush_interval_ - after.time_since_epoch() % flush_interval_;
}

void StimuliDispatcher::Flush() {
  CloseBurst();
  while (!urgent_brains_.empty()) {
    Deliver(*urgent_brains_.begin()->second, true);
    last_flush_ = now_;
  }
  const bool may_wait = throng() && stride_due_.has_value();
  for (const auto& [visit, listener] : continuous_) {
    const bool concerned = listener->urgent || listener->result || listener->steered ||
                           listener->entity->cache.changed_in > listener->lasting_version;
    if (!concerned && !(may_wait ? HasBursts(*listener, true) : HasUndelivered(*listener)))
      continue;
    Deliver(*listener, false, may_wait && !concerned);
    last_flush_ = now_;
  }
  if (on_beat_.empty()) DropDeliveredBursts();
  flush_due_.reset();
}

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
  const Time steady_until = now_ + (in_turns ? Millis(0) : SteadyFor());
  // On the ticks of the clock, so that the node sends the frames of many Places in one go.
  const Time when = steady_until + shortest - (steady_until.time_since_epoch() % shortest);
  stride_due_ = std::min(when, stride_due_.value_or(when));
}

// A time for which the present motions change nothing that any player or relay receives.
Millis StimuliDispatcher::SteadyFor() {
  // Among more entities, it costs less to assume a change than to find out.
  constexpr size_t kFewEntities = 32;
  constexpr Millis kNone{0};
  if (lasting_.ground() != nullptr || contents_.all().size() > kFewEntities) return kNone;
  const double diagonal = std::hypot(place_.extent().x(), place_.extent().y());
  if (!lasting_.lights().IsEvenWithin(diagonal)) return kNone;
  Millis steady = kSlowStride;
  for (const auto& [visit, entity] : contents_.all()) {
    if (entity.exit != nullptr && entity.exit->door().empty()) continue;
    const PerceptionState& source = entity.cache.state != nullptr
                                        ? *entity.cache.state
                                        : *lasting_.StateOf(*contents_.Find(entity.handle));
    for (const auto& each : continuous_) {
      while (each.second->MayNoticeMotion(source, now_, now_ + steady)) {
        steady /= 2;
        if (steady < kOpenStride) return kNone;
      }
    }
  }
  return steady;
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

// Players and relays lose nothing: they get what is about to be dropped first.
void StimuliDispatcher::CloseBurst() {
  bursts_.Close();
  if (bursts_.end() - bursts_.begin() <= kMaxWaitingBursts + (kMaxWaitingBursts / 8)) return;
  const uint64_t kept = bursts_.end() - kMaxWaitingBursts;
  for (const Listeners* some : {&continuous_, &relays_}) {
    for (const auto& [visit, listener] : *some) {
      if (listener->next_burst < kept && HasBursts(*listener, false)) Deliver(*listener, false);
    }
  }
  for (const auto& [visit, listener] : on_beat_) {
    effects_.bursts_dropped += kept - std::min(kept, listener->next_burst);
    listener->next_burst = std::max(listener->next_burst, kept);
  }
  bursts_.DropBefore(kept);
}

void StimuliDispatcher::DropDeliveredBursts() {
  if (bursts_.begin() == bursts_.end()) return;
  uint64_t oldest = bursts_.end();
  for (const Listeners* some : {&continuous_, &on_beat_, &relays_}) {
    for (const auto& [visit, listener] : *some) {
      if (listener->next_burst < oldest && HasBursts(*listener, false))
        oldest = listener->next_burst;
    }
  }
  bursts_.DropBefore(oldest);
}

bool StimuliDispatcher::HasBursts(const Listener& listener, bool only_audible) const {
  if (listener.relay && !listener.urgent) return false;
  if (only_audible && listener.next_burst >= bursts_.audible_end()) return false;
  return std::ranges::any_of(bursts_.Since(listener.next_burst), [&](const auto& burst) {
    return (!only_audible || burst->audible()) && listener.CouldReceive(*burst, now_);
  });
}

bool StimuliDispatcher::HasUndelivered(const Listener& listener) const {
  return listener.result || listener.lasting_version != lasting_.version() ||
         HasBursts(listener, false);
}

void StimuliDispatcher::Deliver(Listener& listener, bool think, bool early) {
  Entity& entity = *listener.entity;
  if (!std::exchange(listener.started, true))
    effects_.Add(effect::StartActors{entity.id, entity.kind, entity.state, 0, true});

  StimulusBatch batch{.self = entity.handle,
                      .time = now_,
                      .snapshot = lasting_.snapshot(),
                      .at_hand = lasting_.AtHand(entity),
                      .early = early,
                      .glimpse = std::exchange(listener.glimpse, {}),
                      .steered = std::exchange(listener.steered, {}),
                      .exit_to_take = std::exchange(listener.exit_to_take, nullptr),
                      .think = think,
                      .opportunities = think ? opportunities_.list() : OpportunityList()};
  if (!listener.relay || listener.urgent) {
    for (const auto& burst : bursts_.Since(listener.next_burst)) {
      if (listener.CouldReceive(*burst, now_)) batch.bursts.push_back(burst);
    }
  }
  if (const auto result = std::move(listener.result)) batch.result = std::move(*result);
  if (listener.type == Listener::Type::kContinuous && (lasting_.moving() || early)) {
    const Millis later = throng() ? (kThrongTurns - 1) * kThrongStride : Millis(0);
    batch.next = stride_due_.value_or(now_ + kSlowStride) + later;
  } else if (think && lasting_.moving()) {
    batch.next = now_ + Millis(world_.settings().beat_ms());
  }
  effects_.Add(effect::Deliver{entity.id, std::move(batch)});

  listener.next_burst = bursts_.end();
  if (!early) listener.lasting_version = lasting_.version();
  if (std::exchange(listener.urgent, false)) urgent_brains_.erase(entity.visit);
}

}  // namespace umwelt
