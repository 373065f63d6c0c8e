#include "actors/rules/place/stimuli/stimuli_dispatcher.h"

#include <algorithm>
#include <utility>

#include "actors/rules/perception/sense_model.h"
#include "actors/rules/relay/routes.h"

namespace umwelt {

StimuliDispatcher::StimuliDispatcher(const World& world, const v1::Place& place,
                                     const Containment& contents, LastingStimuli& lasting,
                                     OpportunityTracker& opportunities, Effects& effects,
                                     Millis flush_interval)
    : world_(world),
      place_(place),
      contents_(contents),
      lasting_(lasting),
      opportunities_(opportunities),
      effects_(effects),
      flush_interval_(flush_interval) {}

void StimuliDispatcher::Join(const Entity& entity, std::optional<v1::Result> result) {
  CloseBurst();  // Earlier stimuli are not for the new listener.
  const std::vector<MediumRoute> routes = RoutesOf(world_, place_, *entity.kind, entity.exit);
  const bool relay = entity.exit != nullptr || !routes.empty();
  ListenerType type = relay                      ? ListenerType::kActionRelay
                      : entity.kind->has_brain() ? ListenerType::kBrain
                                                 : ListenerType::kUncontrolled;
  if (entity.player() || std::ranges::any_of(routes, &MediumRoute::lasting))
    type = ListenerType::kContinuous;

  Listener& listener = listeners_[entity.visit] = {
      .entity = &entity, .type = type, .relay = relay, .started = entity.exit == nullptr};
  if (result) listener.result = std::make_unique<v1::Result>(*std::move(result));
  for (const MediumRoute& route : routes) {
    const double most = std::max(route.open, route.shut);
    Register({route.from, &listener, LeastPassed(world_, *route.from) / most});
  }
  for (const v1::Sense& sense : entity.kind->senses()) {
    Register({&world_.medium(sense.medium()), &listener});
  }
  // The entity may put on a lens at any time, which gives one of its senses another medium.
  if (!relay) {
    for (const v1::Medium* medium : world_.lens_media()) Register({medium, &listener});
  }
  CountListener(listener, 1);
  if (type != ListenerType::kActionRelay) Deliver(listener, false);
}

void StimuliDispatcher::Leave(const Entity& entity) {
  Listener& listener = listeners_.at(entity.visit);
  CloseBurst();
  if (!listener.inbox.empty() || listener.result) Deliver(listener, false);
  std::erase_if(receptors_, [&](const Receptor& each) { return each.listener == &listener; });
  CountListener(listener, -1);
  listeners_.erase(entity.visit);
}

bool StimuliDispatcher::HasReceptorFor(const v1::Medium& medium) const {
  return !ReceptorsOf(medium).empty();
}

void StimuliDispatcher::Emit(v1::Stimulus stimulus, Entity* origin) {
  ++effects_.stimuli;
  const v1::Medium& medium = world_.medium(stimulus.medium());
  if (!HasReceptorFor(medium)) return;
  if (series_) {
    if (*series_ == 0) series_ = stimulus.id();
    stimulus.set_series(*series_);
  }
  if (open_burst_.size() >= kMaxBurstStimuli && open_burst_.back().stimulus.id() != stimulus.id())
    CloseBurst();

  const bool startling = medium.key() == kSound && stimulus.intensity() >= kStartling;
  const bool repeated = WasRelayed(stimulus, medium);
  bool relayed = false;
  for (const Receptor& receptor : ReceptorsOf(medium)) {
    const bool relay = receptor.listener->relay;
    if (!relay && !startling) break;
    if (relay && (repeated || !Reaches(stimulus.intensity(), receptor.min_intensity))) continue;
    MarkUrgent(receptor.listener);
    relayed = relayed || relay;
  }
  if (relayed) relayed_.push_back({stimulus.id(), &medium, stimulus.hops()});
  if (relayed_.size() > kRememberedActions) relayed_.erase(relayed_.begin());
  if (stimulus.action().has_target())
    MarkUrgent(FindListener(Handle{stimulus.action().target().handle()}));
  open_burst_.push_back({&medium, std::move(stimulus),
                         origin != nullptr ? lasting_.StateOf(*origin) : nullptr, repeated});
  changed_ = true;
}

void StimuliDispatcher::SendResult(Handle listener, v1::Result result, bool at_once) {
  Listener* found = FindListener(listener);
  if (found == nullptr) return;
  found->result = std::make_unique<v1::Result>(std::move(result));
  if (found->type != ListenerType::kContinuous) return;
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

void StimuliDispatcher::FlushIfDue(Time now, Urgency urgency) {
  if (std::exchange(relays_urgent_, false)) {
    CloseBurst();
    for (auto& [visit, listener] : listeners_) {
      if (listener.relay && listener.urgent) Deliver(listener, false);
    }
  }
  changed_ |= std::exchange(checked_version_, lasting_.version()) != lasting_.version();
  if (std::exchange(changed_, false) && (continuous_listeners_ > 0 || brains_urgent_)) {
    const bool prompt = urgency == Urgency::kPrompt || brains_urgent_;
    const Time when = NextFlush(now, prompt);
    due_ = std::min(when, due_.value_or(when));
  }
  if (due_ && *due_ <= now) Flush(now);
  // If only exits listen, nothing else would ever empty the burst.
  if (continuous_listeners_ + beat_listeners_ == 0) open_burst_.clear();
  effects_.stimuli += lasting_.TakeCreatedCount();
}

Time StimuliDispatcher::NextFlush(Time now, bool prompt) const {
  const Time earliest = (prompt ? last_flush_ : now) + flush_interval_;
  if (continuous_listeners_ < kCrowd || flush_interval_ == Millis(0) || now - last_flush_ >= kLull)
    return earliest;
  // The last flush may have been a little after its tick.
  const Time after = std::max(now, last_flush_ + (flush_interval_ / 2));
  return after + flush_interval_ - after.time_since_epoch() % flush_interval_;
}

void StimuliDispatcher::Flush(Time now) {
  CloseBurst();
  for (auto& [visit, listener] : listeners_) {
    if (listener.urgent ||
        (listener.type == ListenerType::kContinuous && HasUndelivered(listener))) {
      Deliver(listener, listener.type == ListenerType::kBrain);
      last_flush_ = now;
    }
  }
  brains_urgent_ = false;
  due_.reset();
}

void StimuliDispatcher::Beat() {
  CloseBurst();
  for (auto& [visit, listener] : listeners_) {
    const bool thinks = listener.type == ListenerType::kBrain;
    if (thinks || (listener.type == ListenerType::kUncontrolled && HasUndelivered(listener)))
      Deliver(listener, thinks);
  }
}

// An action is relayed again only if it has come by a shorter way. So however the relays are
// connected, each passes it on at most kMaxRelayHops times in each medium.
bool StimuliDispatcher::WasRelayed(const v1::Stimulus& stimulus, const v1::Medium& medium) const {
  return stimulus.hops() > 0 && std::ranges::any_of(relayed_, [&](const RelayedAction& before) {
           return before.id == stimulus.id() && before.medium == &medium &&
                  before.hops <= stimulus.hops();
         });
}

std::span<const StimuliDispatcher::Receptor> StimuliDispatcher::ReceptorsOf(
    const v1::Medium& medium) const {
  return std::ranges::equal_range(receptors_, &medium, {}, &Receptor::medium);
}

void StimuliDispatcher::Register(const Receptor& receptor) {
  const auto others = std::ranges::equal_range(receptors_, receptor.medium, {}, &Receptor::medium);
  receptors_.insert(receptor.listener->relay ? others.begin() : others.end(), receptor);
}

StimuliDispatcher::Listener* StimuliDispatcher::FindListener(Handle handle) {
  const Entity* entity = contents_.Find(handle);
  const auto found = listeners_.find(entity == nullptr ? 0 : entity->visit);
  return found == listeners_.end() ? nullptr : &found->second;
}

void StimuliDispatcher::CountListener(const Listener& listener, int change) {
  if (listener.type == ListenerType::kContinuous) continuous_listeners_ += change;
  if (listener.type == ListenerType::kBrain || listener.type == ListenerType::kUncontrolled)
    beat_listeners_ += change;
}

void StimuliDispatcher::MarkUrgent(Listener* listener) {
  if (listener == nullptr) return;
  if (listener->relay) listener->urgent = relays_urgent_ = true;
  if (listener->type == ListenerType::kBrain) listener->urgent = brains_urgent_ = true;
}

// Hands the open burst, by reference, to each listener with a sense in any of its media.
void StimuliDispatcher::CloseBurst() {
  if (open_burst_.empty()) return;
  const auto burst = std::make_shared<const Burst>(std::exchange(open_burst_, {}));
  std::vector<const v1::Medium*> media;
  for (const Emission& emission : *burst) {
    if (std::ranges::count(media, emission.medium) == 0) media.push_back(emission.medium);
  }
  for (const v1::Medium* medium : media) {
    for (const Receptor& receptor : ReceptorsOf(*medium)) {
      Listener& listener = *receptor.listener;
      auto& inbox = listener.inbox;
      if ((listener.relay && !listener.urgent) || (!inbox.empty() && inbox.back() == burst))
        continue;
      if (listener.type != ListenerType::kContinuous && inbox.size() >= kMaxWaitingBursts) {
        inbox.erase(inbox.begin());
        ++effects_.bursts_dropped;
      }
      inbox.push_back(burst);
    }
  }
}

bool StimuliDispatcher::HasUndelivered(const Listener& listener) const {
  return !listener.inbox.empty() || listener.result ||
         listener.lasting_version != lasting_.version();
}

void StimuliDispatcher::Deliver(Listener& listener, bool think) {
  const Entity& entity = *listener.entity;
  if (!std::exchange(listener.started, true)) {
    effects_.Add(effect::StartActors{entity.id, entity.kind, entity.state, 0, true});
  }
  const std::unique_ptr<v1::Result> result = std::move(listener.result);
  effects_.Add(
      effect::Deliver{entity.id,
                      {.self = entity.handle,
                       .snapshot = lasting_.snapshot(),
                       .bursts = std::exchange(listener.inbox, {}),
                       .result = result ? std::optional(std::move(*result)) : std::nullopt,
                       .glimpse = std::exchange(listener.glimpse, {}),
                       .think = think,
                       .opportunities = think ? opportunities_.list() : OpportunityList()}});
  listener.lasting_version = lasting_.version();
  listener.urgent = false;
}

}  // namespace umwelt
