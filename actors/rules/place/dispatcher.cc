#include "actors/rules/place/dispatcher.h"

#include <algorithm>
#include <utility>

#include "actors/rules/perception/description.h"

namespace umwelt {

Dispatcher::Dispatcher(const World& world, const v1::Place& place, Containment& contents,
                       Effects& effects, Millis flush_interval)
    : world_(world),
      place_(place),
      contents_(contents),
      effects_(effects),
      flush_interval_(flush_interval) {}

void Dispatcher::Join(const Entity& entity, std::optional<v1::Result> result) {
  Seal();  // What happened before it came is not for it.
  Listener& listener =
      listeners_[entity.visit] = {.id = entity.id,
                                  .handle = entity.handle,
                                  .player = entity.player(),
                                  .thinks = entity.kind->has_brain() && !entity.player(),
                                  .result = std::move(result)};
  for (const v1::Sense& sense : entity.kind->senses()) {
    senses_[&world_.medium(sense.medium())].push_back(&listener);
  }
  players_ += listener.player ? 1 : 0;
  Deliver(listener, false);
}

void Dispatcher::Leave(const Entity& entity) {
  Listener& listener = listeners_.at(entity.visit);
  Seal();
  if (!listener.inbox.empty() || listener.result) Deliver(listener, false);
  for (auto& [medium, listeners] : senses_) std::erase(listeners, &listener);
  players_ -= listener.player ? 1 : 0;
  listeners_.erase(entity.visit);
}

void Dispatcher::Emit(std::vector<v1::Stimulus> event) {
  effects_.stimuli += event.size();
  if (open_burst_.size() >= kMaxBurstStimuli) Seal();
  for (v1::Stimulus& stimulus : event) {
    const v1::Medium* medium = &world_.medium(stimulus.medium());
    const std::vector<Listener*>& listeners = senses_[medium];
    if (listeners.empty()) continue;
    if (stimulus.intensity() >= kStartling) {
      for (Listener* listener : listeners) Rouse(listener);
    }
    if (stimulus.action().has_target()) {
      Rouse(FindListener(Handle{stimulus.action().target().handle()}));
    }
    open_burst_.push_back({medium, std::move(stimulus)});
    news_ = true;
  }
}

void Dispatcher::Moved(Entity& entity) {
  for (Entity* moved : TreeOf(entity)) moved->shown = nullptr;
  panorama_ = nullptr;
  ++panorama_version_;
  news_ = true;
}

void Dispatcher::Altered(Entity& entity) {
  entity.columns = nullptr;
  Moved(entity);
}

void Dispatcher::Answer(Handle listener, v1::Result result, bool at_once) {
  Listener* found = FindListener(listener);
  if (found == nullptr) return;
  found->result = std::move(result);
  if (!found->player) return;
  if (at_once) {
    Seal();
    Deliver(*found, false);
  } else {
    news_ = true;
  }
}

void Dispatcher::Settle(Time now, Pace pace) {
  if (std::exchange(news_, false) && (players_ > 0 || roused_)) {
    const bool prompt = pace == Pace::kPrompt || roused_;
    const Time when = (prompt ? last_flush_ : now) + flush_interval_;
    due_ = std::min(when, due_.value_or(when));
  }
  if (due_ && *due_ <= now) Flush(now);
}

void Dispatcher::Flush(Time now) {
  Seal();
  for (auto& [visit, listener] : listeners_) {
    if (listener.roused || (listener.player && HasNews(listener))) {
      Deliver(listener, listener.roused);
      last_flush_ = now;
    }
  }
  roused_ = false;
  due_.reset();
}

void Dispatcher::Beat() {
  Seal();
  for (auto& [visit, listener] : listeners_) {
    if (listener.thinks || (!listener.player && HasNews(listener))) {
      Deliver(listener, listener.thinks);
    }
  }
}

Dispatcher::Listener* Dispatcher::FindListener(Handle handle) {
  const Entity* entity = contents_.Find(handle);
  const auto found = listeners_.find(entity == nullptr ? 0 : entity->visit);
  return found == listeners_.end() ? nullptr : &found->second;
}

void Dispatcher::Rouse(Listener* listener) {
  if (listener != nullptr && listener->thinks) listener->roused = roused_ = true;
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
    for (Listener* listener : senses_[medium]) {
      auto& inbox = listener->inbox;
      if (!inbox.empty() && inbox.back() == burst) continue;
      if (!listener->player && inbox.size() >= kMaxWaitingBursts) {
        inbox.erase(inbox.begin());
        ++effects_.bursts_dropped;
      }
      inbox.push_back(burst);
    }
  }
}

bool Dispatcher::HasNews(const Listener& listener) const {
  return !listener.inbox.empty() || listener.result ||
         listener.panorama_version != panorama_version_;
}

void Dispatcher::Deliver(Listener& listener, bool think) {
  effects_.Add(effect::Deliver{listener.id,
                               {.self = listener.handle,
                                .panorama = CurrentPanorama(),
                                .bursts = std::exchange(listener.inbox, {}),
                                .result = std::exchange(listener.result, {}),
                                .think = think}});
  listener.panorama_version = panorama_version_;
  listener.roused = false;
}

const std::shared_ptr<const PerceptionState>& Dispatcher::StateOf(Entity& entity) {
  if (entity.columns == nullptr) {
    entity.columns = std::make_shared<const Columns>(
        Description(world_, entity.id, entity.handle, *entity.kind, entity.state).Lasting());
    effects_.stimuli += entity.columns->size();
  }
  if (entity.shown == nullptr) {
    entity.shown = std::make_shared<const PerceptionState>(
        PerceptionState{.visit = entity.visit,
                        .handle = entity.handle,
                        .columns = entity.columns,
                        .motion = entity.motion(),
                        .holder = entity.holder != nullptr ? StateOf(*entity.holder) : nullptr,
                        .holding = entity.state.holding(),
                        .conceals = entity.shut() || entity.kind->creature(),
                        .exit = entity.exit});
  }
  return entity.shown;
}

const std::shared_ptr<const Panorama>& Dispatcher::CurrentPanorama() {
  if (panorama_ == nullptr) {
    auto panorama = std::make_shared<Panorama>(Panorama{&place_});
    panorama->sources.reserve(contents_.all().size());
    for (auto& [visit, entity] : contents_.all()) panorama->sources.push_back(StateOf(entity));
    panorama_ = std::move(panorama);
  }
  return panorama_;
}

}  // namespace umwelt
