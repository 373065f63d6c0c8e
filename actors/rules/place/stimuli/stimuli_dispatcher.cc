#include "actors/rules/place/stimuli/stimuli_dispatcher.h"

#include <algorithm>
#include <utility>

#include "actors/rules/perception/sense_model.h"
#include "actors/rules/relay/routes.h"

namespace umwelt {

Dispatcher::Dispatcher(const World& world, const v1::Place& place, const Containment& contents,
                       Scenery& scenery, Advertiser& advertiser, Effects& effects,
                       Millis flush_interval)
    : world_(world),
      place_(place),
      contents_(contents),
      scenery_(scenery),
      advertiser_(advertiser),
      effects_(effects),
      flush_interval_(flush_interval) {}

void Dispatcher::Join(const Entity& entity, std::optional<v1::Result> result) {
  Seal();  // What happened before it came is not for it.
  const std::vector<Route> routes = RoutesOf(world_, place_, *entity.kind, entity.exit);
  const bool relay = entity.exit != nullptr || !routes.empty();
  Habit habit = relay                      ? Habit::kCarrier
                : entity.kind->has_brain() ? Habit::kThinker
                                           : Habit::kSentry;
  if (entity.player() || std::ranges::any_of(routes, &Route::lasting)) habit = Habit::kWatcher;

  Listener& listener = listeners_[entity.visit] = {
      .entity = &entity, .habit = habit, .relay = relay, .awake = entity.exit == nullptr};
  if (result) listener.result = std::make_unique<v1::Result>(*std::move(result));
  for (const Route& route : routes) {
    const double most = std::max(route.open, route.shut);
    Register({route.from, &listener, LeastPassed(world_, *route.from) / most});
  }
  for (const v1::Sense& sense : entity.kind->senses()) {
    Register({&world_.medium(sense.medium()), &listener});
  }
  // It may put on a lens at any time, and that gives one of its senses another medium.
  if (!relay) {
    for (const v1::Medium* medium : world_.lens_media()) Register({medium, &listener});
  }
  Count(listener, 1);
  if (habit != Habit::kCarrier) Deliver(listener, false);
}

void Dispatcher::Leave(const Entity& entity) {
  Listener& listener = listeners_.at(entity.visit);
  Seal();
  if (!listener.inbox.empty() || listener.result) Deliver(listener, false);
  std::erase_if(receptors_, [&](const Receptor& each) { return each.listener == &listener; });
  Count(listener, -1);
  listeners_.erase(entity.visit);
}

bool Dispatcher::Sensed(const v1::Medium& medium) const { return !ReceptorsOf(medium).empty(); }

void Dispatcher::Emit(v1::Stimulus stimulus, Entity* origin) {
  ++effects_.stimuli;
  const v1::Medium& medium = world_.medium(stimulus.medium());
  if (!Sensed(medium)) return;
  if (series_) {
    if (*series_ == 0) series_ = stimulus.id();
    stimulus.set_series(*series_);
  }
  if (open_burst_.size() >= kMaxBurstStimuli && open_burst_.back().stimulus.id() != stimulus.id())
    Seal();

  const bool startling = medium.key() == kSound && stimulus.intensity() >= kStartling;
  const bool repeated = WasOffered(stimulus, medium);
  bool offered = false;
  for (const Receptor& receptor : ReceptorsOf(medium)) {
    const bool relay = receptor.listener->relay;
    if (!relay && !startling) break;
    if (relay && (repeated || !Reaches(stimulus.intensity(), receptor.least))) continue;
    Rouse(receptor.listener);
    offered = offered || relay;
  }
  if (offered) offered_.push_back({stimulus.id(), &medium, stimulus.hops()});
  if (offered_.size() > kRememberedOffers) offered_.erase(offered_.begin());
  if (stimulus.action().has_target())
    Rouse(FindListener(Handle{stimulus.action().target().handle()}));
  open_burst_.push_back({&medium, std::move(stimulus),
                         origin != nullptr ? scenery_.StateOf(*origin) : nullptr, repeated});
  news_ = true;
}

void Dispatcher::Answer(Handle listener, v1::Result result, bool at_once) {
  Listener* found = FindListener(listener);
  if (found == nullptr) return;
  found->result = std::make_unique<v1::Result>(std::move(result));
  if (found->habit != Habit::kWatcher) return;
  if (at_once) {
    Seal();
    Deliver(*found, false);
  } else {
    news_ = true;
  }
}

void Dispatcher::Glimpse(Handle listener, v1::Glimpse glimpse) {
  FindListener(listener)->glimpse = std::make_shared<const v1::Glimpse>(std::move(glimpse));
}

void Dispatcher::Settle(Time now, Pace pace) {
  if (std::exchange(relays_roused_, false)) {
    Seal();
    for (auto& [visit, listener] : listeners_) {
      if (listener.relay && listener.roused) Deliver(listener, false);
    }
  }
  news_ |= std::exchange(settled_version_, scenery_.version()) != scenery_.version();
  if (std::exchange(news_, false) && (watchers_ > 0 || thinkers_roused_)) {
    const bool prompt = pace == Pace::kPrompt || thinkers_roused_;
    const Time when = NextFlush(now, prompt);
    due_ = std::min(when, due_.value_or(when));
  }
  if (due_ && *due_ <= now) Flush(now);
  // With only exits to listen, nothing else would ever empty it.
  if (watchers_ + on_the_beat_ == 0) open_burst_.clear();
  effects_.stimuli += scenery_.TakeMade();
}

Time Dispatcher::NextFlush(Time now, bool prompt) const {
  const Time earliest = (prompt ? last_flush_ : now) + flush_interval_;
  if (watchers_ < kCrowd || flush_interval_ == Millis(0) || now - last_flush_ >= kLull)
    return earliest;
  // The last flush may have been a little after its tick.
  const Time after = std::max(now, last_flush_ + (flush_interval_ / 2));
  return after + flush_interval_ - after.time_since_epoch() % flush_interval_;
}

void Dispatcher::Flush(Time now) {
  Seal();
  for (auto& [visit, listener] : listeners_) {
    if (listener.roused || (listener.habit == Habit::kWatcher && HasNews(listener))) {
      Deliver(listener, listener.habit == Habit::kThinker);
      last_flush_ = now;
    }
  }
  thinkers_roused_ = false;
  due_.reset();
}

void Dispatcher::Beat() {
  Seal();
  for (auto& [visit, listener] : listeners_) {
    const bool thinks = listener.habit == Habit::kThinker;
    if (thinks || (listener.habit == Habit::kSentry && HasNews(listener)))
      Deliver(listener, thinks);
  }
}

// An action is offered again only if it has come by a shorter way. So however many relays there
// are, and however they are tangled, each passes it on at most kMaxRelayHops times in each medium.
bool Dispatcher::WasOffered(const v1::Stimulus& stimulus, const v1::Medium& medium) const {
  return stimulus.hops() > 0 && std::ranges::any_of(offered_, [&](const Offered& before) {
           return before.id == stimulus.id() && before.medium == &medium &&
                  before.hops <= stimulus.hops();
         });
}

std::span<const Dispatcher::Receptor> Dispatcher::ReceptorsOf(const v1::Medium& medium) const {
  return std::ranges::equal_range(receptors_, &medium, {}, &Receptor::medium);
}

void Dispatcher::Register(const Receptor& receptor) {
  const auto others = std::ranges::equal_range(receptors_, receptor.medium, {}, &Receptor::medium);
  receptors_.insert(receptor.listener->relay ? others.begin() : others.end(), receptor);
}

Dispatcher::Listener* Dispatcher::FindListener(Handle handle) {
  const Entity* entity = contents_.Find(handle);
  const auto found = listeners_.find(entity == nullptr ? 0 : entity->visit);
  return found == listeners_.end() ? nullptr : &found->second;
}

void Dispatcher::Count(const Listener& listener, int change) {
  if (listener.habit == Habit::kWatcher) watchers_ += change;
  if (listener.habit == Habit::kThinker || listener.habit == Habit::kSentry) on_the_beat_ += change;
}

void Dispatcher::Rouse(Listener* listener) {
  if (listener == nullptr) return;
  if (listener->relay) listener->roused = relays_roused_ = true;
  if (listener->habit == Habit::kThinker) listener->roused = thinkers_roused_ = true;
}

// Hands the open burst, by reference, to each listener with a sense in any of its media.
void Dispatcher::Seal() {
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
      if ((listener.relay && !listener.roused) || (!inbox.empty() && inbox.back() == burst))
        continue;
      if (listener.habit != Habit::kWatcher && inbox.size() >= kMaxWaitingBursts) {
        inbox.erase(inbox.begin());
        ++effects_.bursts_dropped;
      }
      inbox.push_back(burst);
    }
  }
}

bool Dispatcher::HasNews(const Listener& listener) const {
  return !listener.inbox.empty() || listener.result ||
         listener.scenery_version != scenery_.version();
}

void Dispatcher::Deliver(Listener& listener, bool think) {
  const Entity& entity = *listener.entity;
  if (!std::exchange(listener.awake, true)) {
    effects_.Add(effect::Awaken{entity.id, entity.kind, entity.state, 0, true});
  }
  const std::unique_ptr<v1::Result> result = std::move(listener.result);
  effects_.Add(effect::Deliver{entity.id,
                               {.self = entity.handle,
                                .panorama = scenery_.panorama(),
                                .bursts = std::exchange(listener.inbox, {}),
                                .result = result ? std::optional(std::move(*result)) : std::nullopt,
                                .glimpse = std::exchange(listener.glimpse, {}),
                                .think = think,
                                .offers = think ? advertiser_.offers() : Offers()}});
  listener.scenery_version = scenery_.version();
  listener.roused = false;
}

}  // namespace umwelt
