#include "actors/rules/perception/perceiver.h"

#include <algorithm>
#include <utility>

#include "actors/rules/dialog/heard_topics.h"
#include "actors/rules/perception/shared_reading.h"

namespace umwelt {
namespace {

void NoteChange(const ThingPtr& before, ThingPtr& after, SceneChanges& changes) {
  if (before == after) return;
  if (before == nullptr) {
    changes.appeared.push_back(after);
  } else if (after == nullptr) {
    changes.vanished.push_back(before);
  } else if (*before != *after) {
    changes.changed.push_back(after);
    if (before->kind == nullptr && after->kind != nullptr && after->seen())
      changes.recognised.push_back(after);
    if (before->kind != after->kind && before->kind != nullptr && after->kind != nullptr)
      changes.reclassified.emplace_back(before, after);
  } else {
    after = before;
  }
}

// What is all around a relay's far end is a sensation of the relay, and no thing.
bool IsRelayedAmbience(const PerceptionState& source) {
  return source.outlet != nullptr && source.original == Handle::kNone;
}

std::vector<Way> WaysOutOf(const World& world, const v1::Place& place) {
  std::vector<Way> ways;
  for (const v1::Exit& exit : place.exits()) {
    if (exit.hidden()) continue;
    ways.push_back({.exit = &exit, .border = world.place(exit.to()).region() != place.region()});
  }
  return ways;
}

ThingPtr HiddenDoor(const PerceptionState& door) {
  return std::make_shared<const Thing>(Thing{.handle = door.handle,
                                             .kind = door.apparent_kind,
                                             .name = door.apparent_kind->name(),
                                             .motion = door.motion,
                                             .direction = door.exit->direction()});
}

const PerceptionState* FindSource(const StimulusSnapshot& snapshot, Handle handle) {
  const size_t index = snapshot.IndexOf(handle);
  return index < snapshot.sources.size() ? snapshot.sources[index].get() : nullptr;
}

}  // namespace

Perceiver::Perceiver(const World& world, const v1::Kind& kind, uint64_t seed,
                     v1::Disposition disposition)
    : world_(world),
      kind_(kind),
      disposition_(std::move(disposition)),
      reader_(world, seed, disposition_) {}

SceneChanges Perceiver::Receive(const StimulusBatch& batch, Time now) {
  SceneChanges changes;
  if (latest_ != batch.snapshot) latest_ = batch.snapshot;
  if (batch.self != self_) {
    self_ = batch.self;
    focus_ = Handle::kNone;
    snapshot_ = std::make_shared<StimulusSnapshot>();
    readings_.clear();
    attention_.Clear();
    memory_.Clear();
    bursts_.clear();
    named_door_.clear();
    ReadSnapshot(batch.snapshot, true, now, changes);
    changes = {.entered = true, .noticed = std::move(changes.noticed)};
  } else if (batch.snapshot != snapshot_) {
    ReadSnapshot(batch.snapshot, false, now, changes);
  }
  if (batch.glimpse != nullptr) glimpse_ = batch.glimpse;

  changes.aliases.insert(named_door_.begin(), named_door_.end());
  for (const ThingPtr& gone : changes.vanished) changes.aliases.emplace(gone->handle, gone);
  for (const auto& [before, after] : changes.reclassified)
    changes.aliases.emplace(before->handle, before);
  for (size_t i = 0; snapshot_->has_images && i < readings_.size(); ++i) {
    const Handle original = snapshot_->sources[i]->original;
    if (original != Handle::kNone && readings_[i] != nullptr)
      changes.aliases.emplace(original, readings_[i]);
  }
  SenseEvents(batch, now, changes);
  Prune(now);

  bool learnt = false;
  for (const EventPtr& event : changes.events) learnt |= LearnName(*event) || LearnTopic(*event);
  if (learnt) ReadSnapshot(snapshot_, true, now, changes);
  return changes;
}

SceneChanges Perceiver::Reenter(Time now) {
  return Receive({.self = std::exchange(self_, Handle::kNone), .snapshot = latest_}, now);
}

void Perceiver::Restore(v1::Disposition disposition) { disposition_ = std::move(disposition); }

void Perceiver::RememberTopics() {
  topics_ = std::make_shared<const v1::HeardTopics>(disposition_.topics());
}

void Perceiver::Prune(Time now) {
  memory_.Prune(now);
  if (bursts_.size() > kKeptBursts) bursts_.erase(bursts_.begin(), bursts_.end() - kKeptBursts);
  std::erase_if(bursts_,
                [&](const KeptBurst& kept) { return now - kept.received > kBurstsKeptFor; });
  recent_.Prune(now);
}

SceneChanges Perceiver::Observe(Time now) {
  SceneChanges changes;
  ReadSnapshot(snapshot_, true, now, changes);
  return changes;
}

void Perceiver::SetUnits(v1::Units units) {
  units_ = units;
  stale_ = scene_ != nullptr;
}

bool Perceiver::IsClosed(const v1::Sense& sense) const {
  return std::ranges::count(disposition_.closed_senses(), sense.name()) > 0;
}

bool Perceiver::SetClosed(const v1::Sense& sense, bool closed) {
  if (IsClosed(sense) == closed) return false;
  auto& names = *disposition_.mutable_closed_senses();
  if (closed) {
    names.Add(std::string(sense.name()));
    if (disposition_.focused_sense() == sense.name()) disposition_.clear_focused_sense();
  } else {
    names.erase(std::ranges::find(names, sense.name()));
  }
  altered_ = stale_ = true;
  return true;
}

void Perceiver::Focus(const v1::Sense* sense, Handle thing) {
  disposition_.set_focused_sense(sense != nullptr ? sense->name() : "");
  focus_ = thing;
  altered_ = stale_ = true;
}

void Perceiver::Learn(EntityId identity, const std::string& name) {
  auto& known = *disposition_.mutable_acquaintances();
  const auto old = std::ranges::find(known, Raw(identity), &v1::Acquaintance::identity);
  if (old != known.end()) {
    known.erase(old);
  } else if (known.size() >= kMaxAcquaintances) {
    known.erase(known.begin());
  }
  known.Add()->set_identity(Raw(identity));
  known.rbegin()->set_name(name);
  altered_ = stale_ = true;
}

// It is in no scene, so the events give it no handle.
void Perceiver::NameHiddenDoor(const Thing& door) {
  named_door_ = {{door.handle, std::make_shared<const Thing>(Thing{.name = door.name})}};
}

// Anybody may say who they are. Another's word counts only for somebody who has no name yet.
bool Perceiver::LearnName(const Event& event) {
  if (event.verb != std::string_view("introduce") || event.words.empty()) return false;
  const Thing& who = event.object != nullptr ? *event.object : *event.subject;
  if (who.self || who.identity == EntityId::kNone || event.words.find("...") != std::string::npos ||
      who.name == event.words || (event.object != nullptr && !who.name.empty())) {
    return false;
  }
  Learn(who.identity, event.words);
  return true;
}

bool Perceiver::LearnTopic(const Event& event) {
  if (topics_ == nullptr || !event.speech || event.speech->topic().empty() || event.own() ||
      !NoteHeard(world_, *event.dialog, *disposition_.mutable_topics())) {
    return false;
  }
  RememberTopics();
  altered_ = true;
  return true;
}

std::vector<Sensation> Perceiver::Seek(const v1::Sense& sense, const Thing* source, Time now) {
  const v1::Medium& medium = world_.medium(sense.medium());
  std::vector<Sensation> found;
  const auto take = [&](const PerceptionState* from, const EncodedStimuli& stimuli,
                        const ThingPtr& thing) {
    for (const EncodedStimulus& stimulus : stimuli) {
      if (stimulus.medium != &medium) continue;
      const Reception reception = sense_model_->Of(from, stimulus, source != nullptr);
      if (!sense_model_->Perceptible(reception.value)) continue;
      found.push_back({thing, reader_.ImpressionOf(stimulus, reception.value)});
      if (IsSensation(medium))
        memory_.Enter(sense, stimulus.id, std::make_shared<const Sensation>(found.back()), now);
    }
  };
  if (source == nullptr) take(nullptr, *snapshot_->ambient, nullptr);
  for (size_t i = 0; i < readings_.size(); ++i) {
    const PerceptionState& from = *snapshot_->sources[i];
    const ThingPtr thing =
        IsRelayedAmbience(from) ? scene_->Find(from.outlet->handle) : readings_[i];
    if (thing == nullptr && (source != nullptr || !IsRelayedAmbience(from))) continue;
    if (thing != nullptr && (source != nullptr ? thing->handle != source->handle : thing->self))
      continue;
    const bool handled = medium.contact() && source != nullptr && from.outlet == nullptr;
    take(&from, *from.stimuli,
         handled ? PerceiveThing(*sense_model_, reader_, from, &medium) : thing);
  }
  return found;
}

std::vector<Sensation> Perceiver::Noticed(Time now) const {
  std::vector<Sensation> noticed;
  for (const SensoryMemory::Content& memory : memory_.Held(nullptr, now)) {
    if (!std::holds_alternative<SensationPtr>(memory)) continue;
    const auto& held = std::get<SensationPtr>(memory);
    // Its source goes by what is now made of it.
    const ThingPtr source = held->source != nullptr ? scene_->Find(held->source->handle) : nullptr;
    if (source != nullptr || held->source == nullptr) noticed.push_back({source, held->impression});
  }
  return noticed;
}

std::optional<ExitView> Perceiver::TakeExitView() {
  const auto glimpse = std::exchange(glimpse_, nullptr);
  if (glimpse == nullptr) return std::nullopt;
  return PerceiveExitView(world_, *sense_model_, reader_, *glimpse);
}

std::shared_ptr<const SenseModel> Perceiver::MakeSenseModel(const StimulusSnapshot& snapshot,
                                                            Time now) const {
  const SourcePtr& body = snapshot.sources[snapshot.IndexOf(self_)];
  return std::make_shared<const SenseModel>(world_, kind_, disposition_, focus_, body, snapshot,
                                            now);
}

// Compares `next` with the last panorama, and reads again only the sources that differ.
void Perceiver::ReadSnapshot(std::shared_ptr<const StimulusSnapshot> next, bool everything,
                             Time now, SceneChanges& changes) {
  if (focus_ != Handle::kNone && FindSource(*next, focus_) == nullptr) focus_ = Handle::kNone;
  const auto before = std::exchange(sense_model_, MakeSenseModel(*next, now));
  everything = std::exchange(stale_, false) || everything || next->has_images ||
               !sense_model_->Matches(*before);

  const std::vector<SourcePtr>& known = snapshot_->sources;
  std::vector<ThingPtr> readings;
  readings.reserve(next->sources.size());
  std::vector<Handle> imaged;
  size_t old = 0;
  const auto pass_departed = [&](uint64_t until_visit) {
    for (; old < known.size() && known[old]->visit < until_visit; ++old) {
      attention_.Drop(known[old]->handle, {*sense_model_, reader_, memory_, changes.noticed});
      if (readings_[old] == nullptr) continue;
      changes.vanished.push_back(readings_[old]);
      if (known[old]->original != Handle::kNone)
        changes.aliases.emplace(known[old]->original, readings_[old]);
    }
  };
  for (const SourcePtr& source : next->sources) {
    pass_departed(source->visit);
    const bool same = old < known.size() && known[old]->visit == source->visit;
    if (same && !everything && known[old] == source) {
      readings.push_back(std::move(readings_[old]));
    } else {
      readings.push_back(Reread(*source, imaged, *next, changes));
      NoteChange(same ? readings_[old] : nullptr, readings.back(), changes);
    }
    if (same) ++old;
  }
  pass_departed(UINT64_MAX);
  everything = everything || next->ambient != snapshot_->ambient;
  if (everything) {
    attention_.Attend(nullptr, *next->ambient, nullptr,
                      {*sense_model_, reader_, memory_, changes.noticed});
  }

  snapshot_ = std::move(next);
  readings_ = std::move(readings);
  RebuildScene(everything, changes);
}

// `imaged` lists what has been perceived through a relay so far.
ThingPtr Perceiver::Reread(const PerceptionState& source, std::vector<Handle>& imaged,
                           const StimulusSnapshot& next, SceneChanges& changes) {
  ThingPtr thing = PerceiveThing(*sense_model_, reader_, source);
  const bool is_image = source.outlet != nullptr;
  if (thing != nullptr && is_image && source.original != Handle::kNone) {
    // Nothing is perceived twice.
    const PerceptionState* original = FindSource(next, source.original);
    if (std::ranges::count(imaged, source.original) > 0 ||
        (original != nullptr && Perceives(*sense_model_, *original))) {
      thing = nullptr;
    } else {
      imaged.push_back(source.original);
    }
  }
  const bool is_ambience = IsRelayedAmbience(source);
  if (thing == nullptr) {
    attention_.Drop(source.handle, {*sense_model_, reader_, memory_, changes.noticed});
  } else if (!thing->self) {
    attention_.Attend(&source, *source.stimuli,
                      is_ambience ? PerceiveThing(*sense_model_, reader_, *source.outlet) : thing,
                      {*sense_model_, reader_, memory_, changes.noticed});
  }
  return is_ambience ? nullptr : thing;
}

// Unless `everything`, only the sources have changed.
void Perceiver::RebuildScene(bool everything, SceneChanges& changes) {
  auto scene = std::make_shared<Scene>(Scene{.place = snapshot_->place,
                                             .topics = topics_,
                                             .true_kind = &kind_,
                                             .growth = sense_model_->observer().growth,
                                             .seated = sense_model_->observer().seated,
                                             .units = units_});
  scene->blind = sense_model_->Beyond(world_.medium(kLight), 1, 0) == 0;
  const auto lights = [&](const PerceptionState* source, const EncodedStimulus& stimulus) {
    return stimulus.shine > 0 && Reaches(sense_model_->Of(source, stimulus).value, kLightToSeeBy);
  };
  for (const EncodedStimulus& stimulus : *snapshot_->ambient) {
    const double reception = sense_model_->Of(nullptr, stimulus).value;
    if (!sense_model_->Perceptible(reception)) continue;
    scene->sees = scene->sees || lights(nullptr, stimulus);
    if (everything) scene->ambience.push_back(reader_.ImpressionOf(stimulus, reception));
  }
  if (!everything) scene->ambience = scene_->ambience;
  if (scene_ != nullptr && scene_->place == scene->place) {
    scene->ways = scene_->ways;
    for (Way& way : scene->ways) way.door = nullptr;
  } else {
    scene->ways = WaysOutOf(world_, *scene->place);
  }
  scene->things.reserve(readings_.size() - std::ranges::count(readings_, nullptr));
  for (size_t i = 0; i < readings_.size(); ++i) {
    const PerceptionState& source = *snapshot_->sources[i];
    scene->sees =
        scene->sees || std::ranges::any_of(*source.stimuli, [&](const EncodedStimulus& stimulus) {
          return lights(&source, stimulus);
        });
    if (source.exit != nullptr && source.exit->hidden() && !source.exit->door().empty())
      scene->hidden_doors.push_back(HiddenDoor(source));
    const ThingPtr& thing = readings_[i];
    if (thing == nullptr) continue;
    scene->things.push_back(thing);
    if (thing->self) scene->self = thing;
    if (thing->direction.empty()) continue;
    for (Way& way : scene->ways) {
      if (way.exit == source.exit) way.door = thing;
    }
  }
  if (scene_ != nullptr) {
    const auto door = [](const Way& way) { return way.door != nullptr; };
    changes.sight_changed |= scene->sees != scene_->sees || scene->blind != scene_->blind;
    changes.surroundings_changed |= changes.sight_changed || scene->ambience != scene_->ambience ||
                                    !std::ranges::equal(scene->ways, scene_->ways, {}, door, door);
  }
  scene_ = std::move(scene);
}

void Perceiver::SenseEvents(const StimulusBatch& batch, Time now, SceneChanges& changes) {
  const auto keep = [&](SensedEvent&& sensed) {
    if (sensed.sense != nullptr) memory_.Enter(*sensed.sense, sensed.stimulus, sensed.event, now);
    changes.events.push_back(std::move(sensed.event));
  };
  EventSeries series;
  const auto turn_to = [&](uint64_t id) {
    if (id == series.id()) return;
    for (SensedEvent& joined : series.Begin(id)) keep(std::move(joined));
  };
  for (const auto& burst : batch.bursts) {
    if (changes.events.empty()) changes.events.reserve(burst->size());
    for (const Emission& emission : *burst)
      PrefetchSharedReading(emission, *sense_model_, readings_);
    for (auto first = burst->begin(); first != burst->end();) {
      const auto last = std::find_if(first, burst->end(), [&](const Emission& emission) {
        return emission.stimulus.id() != first->stimulus.id();
      });
      turn_to(first->stimulus.series());
      if (std::optional<SensedEvent> sensed = SenseEvent({first, last}, changes)) {
        recent_.Add(sensed->stimulus);
        series.id() != 0 ? series.Add(*std::move(sensed)) : keep(*std::move(sensed));
      }
      first = last;
    }
    bursts_.push_back({burst, sense_model_, now});
  }
  turn_to(0);
}

// Perceives one event once, through whichever of its stimuli is received best.
std::optional<SensedEvent> Perceiver::SenseEvent(std::span<const Emission> event,
                                                 const SceneChanges& changes) {
  const HandleResolver resolver{*scene_, *snapshot_, readings_, changes.aliases};
  const bool single = event.size() == 1;
  if (const SharedReading* alike =
          single ? FindSharedReading(event[0], *sense_model_, resolver) : nullptr)
    return SensedEvent{alike->stimulus, alike->sense, alike->event};

  const Emission* best = nullptr;
  Reception reception;
  for (const Emission& emission : event) {
    const Reception each = sense_model_->Of(emission);
    if (each.value <= reception.value) continue;
    best = &emission;
    reception = each;
  }
  if (best == nullptr || !sense_model_->Notices(*best, reception)) return std::nullopt;
  const uint64_t id = best->stimulus.id();
  if (best->stimulus.hops() > 0 && recent_.Contains(id)) return std::nullopt;
  EventPtr perceived = PerceiveEvent(reader_, *best, reception.value, resolver);
  if (single) ShareReading(*best, *sense_model_, resolver, reception, perceived);
  return SensedEvent{id, reception.sense, std::move(perceived)};
}

}  // namespace umwelt
