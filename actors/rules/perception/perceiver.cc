#include "actors/rules/perception/perceiver.h"

#include <algorithm>
#include <utility>

#include "actors/rules/perception/reception.h"

namespace umwelt {
namespace {

bool IsBorneBy(const PerceptionState& source, Handle bearer) {
  for (const auto* outer = source.holder.get(); outer != nullptr; outer = outer->holder.get()) {
    if (outer->handle == bearer) return true;
  }
  return false;
}

bool IsConcealedFrom(const PerceptionState& source, Handle observer) {
  for (const auto* outer = source.holder.get(); outer != nullptr; outer = outer->holder.get()) {
    if (outer->handle == observer) return false;
    if (outer->conceals) return true;
  }
  return false;
}

void NoteChange(const ThingPtr& before, ThingPtr& after, News& news) {
  if (before == after) return;
  if (before == nullptr) {
    news.appeared.push_back(after);
  } else if (after == nullptr) {
    news.vanished.push_back(before);
  } else if (*before != *after) {
    news.changed.push_back(after);
  } else {
    after = before;
  }
}

}  // namespace

Perceiver::Perceiver(const World& world, const v1::Kind& kind, uint64_t seed)
    : world_(world), seed_(seed) {
  for (const v1::Sense& sense : kind.senses()) {
    senses_.push_back({&world.medium(sense.medium()), sense.power()});
  }
}

News Perceiver::Receive(const Batch& batch, Time now) {
  News news;
  if (batch.self != self_) {
    self_ = batch.self;
    panorama_ = std::make_shared<Panorama>();
    readings_.clear();
    memory_.clear();
    Survey(batch.panorama, true, now, news);
    news = {.entered = true};
  } else if (batch.panorama != panorama_) {
    Survey(batch.panorama, false, now, news);
  }

  for (const auto& burst : batch.bursts) {
    for (auto first = burst->begin(); first != burst->end();) {
      const auto last = std::find_if(first, burst->end(), [&](const Emission& emission) {
        return emission.stimulus.id() != first->stimulus.id();
      });
      Witness({first, last}, news);
      first = last;
    }
  }
  if (memory_.size() > kRememberedEvents) {
    memory_.erase(memory_.begin(), memory_.end() - kRememberedEvents);
  }
  return news;
}

News Perceiver::Observe(Time now) {
  News news;
  Survey(panorama_, true, now, news);
  return news;
}

std::vector<EventPtr> Perceiver::Recall(Time now) const {
  std::vector<EventPtr> events;
  for (const Remembered& remembered : memory_) {
    if (now - remembered.event->time <= kEventLifetime) events.push_back(remembered.event);
  }
  return events;
}

double Perceiver::Power(const v1::Medium& medium) const {
  double power = 0;
  for (const Sense& sense : senses_) {
    if (sense.medium == &medium) power = std::max(power, sense.power);
  }
  return power;
}

bool Perceiver::Perceptible(double reception) const {
  return reception > 0 && Reaches(reception, world_.settings().perception_floor());
}

double Perceiver::Reception(const PerceptionState& source, const Column& column, Time now) const {
  if (IsConcealedFrom(source, self_)) return 0;
  if (column.medium->contact() && source.handle != self_ && !IsBorneBy(source, self_)) return 0;
  const double metres = Distance(source.motion.At(now), body_->motion.At(now));
  return column.stimulus.intensity() * Power(*column.medium) * Falloff(*column.medium, metres);
}

bool Perceiver::Perceives(const PerceptionState& source, Time now) const {
  return source.handle == self_ || std::ranges::any_of(*source.columns, [&](const Column& column) {
           return Perceptible(Reception(source, column, now));
         });
}

ThingPtr Perceiver::MakeOut(const PerceptionState& source, Time now) const {
  if (!Perceives(source, now)) return nullptr;
  const bool self = source.handle == self_;
  const bool borne = IsBorneBy(source, self_);
  const bool held = source.holder != nullptr && Perceives(*source.holder, now);

  const auto read = [&] {
    Thing thing{.handle = source.handle, .motion = source.motion, .self = self, .borne = borne};
    if (held) {
      thing.holder = source.holder->handle;
      thing.holding = source.holding;
    }
    if (source.exit != nullptr && !source.exit->hidden())
      thing.direction = source.exit->direction();
    for (const Column& column : *source.columns) {
      const double reception = Reception(source, column, now);
      if (!Perceptible(reception)) continue;
      thing.impressions.push_back({column.medium, StrengthOf(reception)});
      Read(world_, column.stimulus.source(), reception, thing);
    }
    return thing;
  };

  // Bystanders who receive it clearly, and about as strongly, all make the same of it.
  bool common = !self && !borne;
  uint64_t likeness = held ? 1 : 0;
  for (const Column& column : *source.columns) {
    const double reception = Reception(source, column, now);
    const bool received = Perceptible(reception);
    common = common && (!received || IsClear(column.stimulus.source(), reception));
    likeness = Mix(likeness, received ? StrengthOf(reception) : 0);
  }
  return common ? source.readings.Get(likeness, read) : std::make_shared<const Thing>(read());
}

void Perceiver::Survey(std::shared_ptr<const Panorama> next, bool everything, Time now,
                       News& news) {
  const auto body = std::ranges::find(next->sources, self_, &PerceptionState::handle);
  everything = everything || *body != body_;
  body_ = *body;

  const auto& before = panorama_->sources;
  std::vector<ThingPtr> readings;
  readings.reserve(next->sources.size());
  size_t old = 0;
  const auto pass_departed = [&](uint64_t until_visit) {
    for (; old < before.size() && before[old]->visit < until_visit; ++old) {
      if (readings_[old] != nullptr) news.vanished.push_back(readings_[old]);
    }
  };
  for (const auto& source : next->sources) {
    pass_departed(source->visit);
    const bool known = old < before.size() && before[old]->visit == source->visit;
    if (known && !everything && before[old] == source) {
      readings.push_back(std::move(readings_[old]));
    } else {
      NoteChange(known ? readings_[old] : nullptr, readings.emplace_back(MakeOut(*source, now)),
                 news);
    }
    if (known) ++old;
  }
  pass_departed(UINT64_MAX);

  panorama_ = std::move(next);
  readings_ = std::move(readings);
  if (!news.appeared.empty() || !news.changed.empty() || !news.vanished.empty()) RebuildScene();
}

void Perceiver::RebuildScene() {
  auto scene = std::make_shared<Scene>();
  scene->place = panorama_->place;
  for (const v1::Exit& exit : scene->place->exits()) {
    if (exit.hidden()) continue;
    const bool border = world_.place(exit.to()).region() != scene->place->region();
    scene->ways.push_back({.exit = &exit, .border = border});
  }
  for (const ThingPtr& thing : readings_) {
    if (thing == nullptr) continue;
    scene->things.push_back(thing);
    if (thing->self) scene->self = thing;
    if (thing->direction.empty()) continue;
    for (Way& way : scene->ways) {
      if (way.exit->direction() == thing->direction) way.door = thing;
    }
  }
  scene_ = std::move(scene);
}

double Perceiver::Reception(const Emission& emission) const {
  const v1::Stimulus& stimulus = emission.stimulus;
  const v1::Action& action = stimulus.action();
  const double reception = stimulus.intensity() * Power(*emission.medium);
  const bool party =
      stimulus.source().handle() == Raw(self_) || action.target().handle() == Raw(self_);
  if (emission.medium->contact()) return party ? reception : 0;
  if (party && action.intimacy() > 0) return reception * action.intimacy();
  const Vec here = body_->motion.At(TimeOf(action.time_ms()));
  return reception * Falloff(*emission.medium, Distance(FromProto(action.origin()), here));
}

// A party that is in the scene is that thing. Any other is what the action itself tells of it, and
// has no handle, which would link it to something perceived at another time.
ThingPtr Perceiver::MakeOut(const v1::Party& party, double reception, const News& news) const {
  const Handle handle{party.handle()};
  if (ThingPtr present = scene_->Find(handle)) return present;
  const auto gone = std::ranges::find(news.vanished, handle, &Thing::handle);
  if (gone != news.vanished.end()) return *gone;
  auto thing = std::make_shared<Thing>();
  Read(world_, party, reception, *thing);
  return thing;
}

EventPtr Perceiver::MakeOut(const Emission& emission, double reception, const News& news) const {
  const v1::Action& action = emission.stimulus.action();
  const auto party = [&](bool present, const v1::Party& who) {
    return present ? MakeOut(who, reception, news) : nullptr;
  };
  const ThingPtr subject = party(true, emission.stimulus.source());
  const ThingPtr object = party(action.has_object(), action.object());
  const ThingPtr target = party(action.has_target(), action.target());
  const v1::Strength strength = StrengthOf(reception);

  const auto read = [&] {
    return Event{
        .time = TimeOf(action.time_ms()),
        .verb = action.verb(),
        .subject = subject,
        .object = object,
        .target = target,
        .words = Garble(action.words(), reception, Random(Mix(seed_, emission.stimulus.id()))),
        .direction = action.direction(),
        .through = action.through(),
        .impression = {emission.medium, strength}};
  };
  if (!Reaches(reception, 1)) return std::make_shared<const Event>(read());
  return emission.readings.Get({strength, subject.get(), object.get(), target.get()}, read);
}

// Perceives one event once, through whichever of its stimuli is received best.
void Perceiver::Witness(std::span<const Emission> event, News& news) {
  const Emission* best = nullptr;
  double best_reception = 0;
  for (const Emission& emission : event) {
    const double reception = Reception(emission);
    if (reception <= best_reception) continue;
    best = &emission;
    best_reception = reception;
  }
  if (best == nullptr || !Perceptible(best_reception)) return;
  const bool relayed = best->stimulus.action().hops() > 0;
  if (relayed && std::ranges::count(memory_, best->stimulus.id(), &Remembered::id) > 0) return;
  news.events.push_back(MakeOut(*best, best_reception, news));
  memory_.push_back({best->stimulus.id(), news.events.back()});
}

}  // namespace umwelt
