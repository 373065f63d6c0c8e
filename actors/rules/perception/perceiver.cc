#include "actors/rules/perception/perceiver.h"

#include <algorithm>

#include "actors/rules/dialog/heard_topics.h"
#include "actors/rules/perception/shared_reading.h"

namespace umwelt {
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
  disposition_changed_ = stale_ = true;
  return true;
}

void Perceiver::Focus(const v1::Sense* sense, Handle thing) {
  disposition_.set_focused_sense(sense != nullptr ? sense->name() : "");
  focus_ = thing;
  disposition_changed_ = stale_ = true;
}

void Perceiver::RememberName(EntityId identity, const std::string& name) {
  auto& known = *disposition_.mutable_acquaintances();
  const auto old = std::ranges::find(known, Raw(identity), &v1::Acquaintance::identity);
  if (old != known.end()) {
    known.erase(old);
  } else if (known.size() >= kMaxAcquaintances) {
    known.erase(known.begin());
  }
  known.Add()->set_identity(Raw(identity));
  known.rbegin()->set_name(name);
  disposition_changed_ = stale_ = true;
}

// A hidden door is in no scene, so events give it no handle.
void Perceiver::NameHiddenDoor(const Thing& door) {
  named_door_ = {{door.handle, std::make_shared<const Thing>(Thing{.name = door.name})}};
}

// A self-introduction always counts. An introduction by another counts only for a nameless person.
bool Perceiver::LearnName(const Event& event) {
  if (event.verb != std::string_view("introduce") || event.words.empty()) return false;
  const Thing& who = event.object != nullptr ? *event.object : *event.subject;
  if (who.self || who.identity == EntityId::kNone || event.words.find("...") != std::string::npos ||
      who.name == event.words || (event.object != nullptr && !who.name.empty())) {
    return false;
  }
  RememberName(who.identity, event.words);
  return true;
}

bool Perceiver::LearnTopic(const Event& event) {
  if (topics_ == nullptr || !event.speech || event.speech->topic().empty() || event.own() ||
      !NoteHeard(world_, *event.dialog, *disposition_.mutable_topics())) {
    return false;
  }
  RememberTopics();
  disposition_changed_ = true;
  return true;
}

std::vector<Sensation> Perceiver::UseSense(const v1::Sense& sense, const Thing* source, Time now) {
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
        memory_.Add(sense, stimulus.id, std::make_shared<const Sensation>(found.back()), now);
    }
  };
  if (source == nullptr) take(nullptr, *snapshot_->ambient, nullptr);
  for (size_t i = 0; i < readings_.size(); ++i) {
    const PerceptionState& from = *snapshot_->sources[i];
    const ThingPtr thing =
        from.IsRelayedAmbience() ? scene_->Find(from.relay_end->handle) : readings_[i];
    if (thing == nullptr && (source != nullptr || !from.IsRelayedAmbience())) continue;
    if (thing != nullptr && (source != nullptr ? thing->handle != source->handle : thing->self))
      continue;
    const bool handled = medium.contact() && source != nullptr && from.relay_end == nullptr;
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
    // Use the current reading of the source.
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

void Perceiver::SenseEvents(const StimulusBatch& batch, Time now, SceneChanges& changes) {
  const auto keep = [&](SensedEvent&& sensed) {
    if (sensed.sense != nullptr) memory_.Add(*sensed.sense, sensed.stimulus, sensed.event, now);
    changes.events.push_back(std::move(sensed.event));
  };
  EventSeries series;
  const auto switch_series = [&](uint64_t id) {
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
      switch_series(first->stimulus.series());
      if (std::optional<SensedEvent> sensed = SenseEvent({first, last}, changes)) {
        recent_.Add(sensed->stimulus);
        series.id() != 0 ? series.Add(*std::move(sensed)) : keep(*std::move(sensed));
      }
      first = last;
    }
    bursts_.push_back({burst, sense_model_, now});
  }
  switch_series(0);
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
