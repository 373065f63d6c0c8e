#include "actors/rules/place/stimuli/stimuli_dispatcher.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "actors/rules/core/prefetch.h"
#include "actors/rules/perception/sense_model.h"

namespace umwelt {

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

void StimuliDispatcher::SetDriven(Entity& creature, bool driven) {
  creature.driven = driven;
  if (driven) {
    continuous_[creature.visit] = &listeners_.at(creature.visit);
    changed_ = true;
  } else {
    continuous_.erase(creature.visit);
  }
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

void StimuliDispatcher::AddToSeries(v1::Stimulus& stimulus) {
  if (!series_) return;
  if (*series_ == 0) series_ = stimulus.id();
  stimulus.set_series(*series_);
}

void StimuliDispatcher::Emit(v1::Stimulus stimulus, Entity* origin) {
  ++effects_.stimuli;
  const v1::Medium& medium = world_.medium(stimulus.medium());
  if (!HasReceptorFor(medium)) return;
  AddToSeries(stimulus);
  const bool repeated = OfferToRelays(stimulus, medium);
  if (medium.key() == kSound && stimulus.intensity() >= kStartling)
    Startle(stimulus, medium, origin);
  if (stimulus.action().has_target())
    MarkUrgent(FindListener(Handle{stimulus.action().target().handle()}));
  const auto locate = [&](const v1::Party& party) -> std::optional<LineEnd> {
    const bool shown = party.handle() != 0 && stimulus.hops() == 0 && IsVisual(medium.key());
    const Entity* entity = shown ? contents_.FindEvenGhost(Handle{party.handle()}) : nullptr;
    if (entity == nullptr) return std::nullopt;
    return entity->LineEndAt(now_);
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
  if (!found->continuous()) return;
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

void StimuliDispatcher::SendStepPrompt(Handle listener) {
  Listener* found = FindListener(listener);
  if (found == nullptr) return;
  found->step_over = true;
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
  for (const auto& [visit, listener] : std::exchange(urgent_brains_, {})) {
    Deliver(*listener, true);
    last_flush_ = now_;
  }
  const bool may_wait = throng() && stride_due_.has_value();
  FetchAhead(continuous_);
  for (const auto& [visit, listener] : continuous_) {
    const bool concerned =
        listener->urgent || listener->result || listener->steered ||
        (may_wait && listener->entity->cache.changed_in > listener->lasting_version);
    if (!concerned && !(may_wait ? HasBursts(*listener, true) : HasUndelivered(*listener)))
      continue;
    Deliver(*listener, false, may_wait && !concerned);
    last_flush_ = now_;
  }
  if (on_beat_.empty()) DropDeliveredBursts();
  flush_due_.reset();
}

void StimuliDispatcher::FetchAhead(const Listeners& listeners) {
  // More would push each other out of the nearest cache.
  constexpr size_t kMostListeners = 128;
  if (listeners.size() > kMostListeners) return;
  for (const auto& [visit, listener] : listeners) Prefetch(listener, sizeof(Listener));
  for (const auto& [visit, listener] : listeners) {
    __builtin_prefetch(listener->receptors.data());
    __builtin_prefetch(listener->entity);
    __builtin_prefetch(static_cast<const void*>(&listener->entity->holder));
    __builtin_prefetch(&listener->entity->contents);
    __builtin_prefetch(&listener->entity->cache.at_hand);
  }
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
                      .step_over = std::exchange(listener.step_over, false),
                      .think = think,
                      .opportunities = think ? opportunities_.list() : OpportunityList(),
                      .nutrition = std::exchange(entity.nutrition, {})};
  if (!listener.relay || listener.urgent) {
    for (const auto& burst : bursts_.Since(listener.next_burst)) {
      if (listener.CouldReceive(*burst, now_)) batch.bursts.push_back(burst);
    }
  }
  if (const auto result = std::move(listener.result)) batch.result = std::move(*result);
  if (listener.continuous() && (lasting_.moving() || early)) {
    if (!stride_due_) ScheduleStride();
    const Millis later = throng() ? (kThrongTurns - 1) * kThrongStride : Millis(0);
    batch.next = stride_due_.value_or(now_ + kSlowStride) + later;
    if (skips_strides_ && stride_due_) batch.skipped_stride = kOpenStride;
  } else if (think && lasting_.moving()) {
    batch.next = now_ + Millis(world_.settings().beat_ms());
  }
  effects_.Add(effect::Deliver{entity.id, std::move(batch)});

  listener.next_burst = bursts_.end();
  if (!early) listener.lasting_version = lasting_.version();
  if (std::exchange(listener.urgent, false)) urgent_brains_.erase(entity.visit);
}

}  // namespace umwelt
