// The part of Perceiver that turns action stimuli into events.
#include <algorithm>
#include <iterator>

#include "actors/rules/dialog/heard_topics.h"
#include "actors/rules/perception/perceiver.h"
#include "actors/rules/perception/shared_reading.h"

namespace umwelt {

// Whether to pass over the lesser deeds of creatures that are not in the scene. A search that gives
// up among hidden creatures overflows too, and a player must not learn of that by what it misses.
bool Perceiver::IsCrowded() const {
  return player_ ? tracker_.full(SceneTracker::kCreatures)
                 : tracker_.overflowed(SceneTracker::kCreatures);
}

Perceiver::Deeds Perceiver::DeedsAround(const StimulusBatch& batch) const {
  // Up to this many, looking at each costs no more than choosing.
  constexpr size_t kFewDeeds = 64;
  // How far the observer and a thing may have moved since their distance was taken.
  constexpr double kMarginMetres = 10;
  const SenseModel& model = *sense_model_;
  const bool full = IsCrowded();
  Deeds deeds;
  for (const auto& burst : batch.bursts) {
    if (burst->deeds().size() <= kFewDeeds) {
      deeds.reserve(burst->deeds().size());
      for (const Burst::Deed& deed : burst->deeds()) deeds.push_back(&deed);
      continue;
    }
    const double seen = full ? 0 : model.Range(burst->visual_peaks(), model.floor());
    const double heard = model.Range(burst->audible_peaks(), full ? kEarshot : model.floor());
    const double metres = std::max({seen, heard, tracker_.farthest_creature()}) + kMarginMetres;
    std::ranges::copy(burst->Around(model.position(), metres, self_), std::back_inserter(deeds));
  }
  return deeds;
}

// Returns whether anything has acted on the observer that may not be in its scene.
bool Perceiver::NoteActors(const StimulusBatch& batch) {
  bool unknown = false;
  for (const auto& burst : batch.bursts) {
    for (const auto& [party, deed] : burst->Involving(self_)) {
      if (deed->origin == self_ || deed->origin == Handle::kNone) continue;
      std::erase_if(actors_,
                    [origin = deed->origin](const auto& old) { return old.first == origin; });
      if (actors_.size() >= kMaxActors) actors_.erase(actors_.begin());
      actors_.emplace_back(deed->origin, time_ + kActorsKeptFor);
      unknown = unknown || Find(deed->origin) == nullptr;
    }
  }
  return unknown;
}

void Perceiver::SenseEvents(const Deeds& deeds, Time now, SceneChanges& changes) {
  if (deeds.empty()) return;
  changes.aliases.insert(named_door_.begin(), named_door_.end());
  for (const ThingPtr& gone : changes.vanished) changes.aliases.emplace(gone->handle, gone);
  for (const auto& [before, after] : changes.reclassified)
    changes.aliases.emplace(before->handle, before);
  for (const SourcePtr& image : *snapshot_->images) {
    if (const ThingPtr& thing = Find(image->handle))
      changes.aliases.emplace(image->original, thing);
  }

  const auto keep = [&](SensedEvent&& sensed) {
    if (sensed.sense != nullptr) memory_.Add(*sensed.sense, sensed.stimulus, sensed.event, now);
    changes.events.push_back(std::move(sensed.event));
  };
  EventSeries series;
  const auto switch_series = [&](uint64_t id) {
    if (id == series.id()) return;
    for (SensedEvent& joined : series.Begin(id)) keep(std::move(joined));
  };
  changes.events.reserve(deeds.size());
  for (const Burst::Deed* deed : deeds)
    PrefetchSubject(deed->emissions[0], *sense_model_, tracker_);
  for (const Burst::Deed* deed : deeds) {
    switch_series(deed->series);
    if (std::optional<SensedEvent> sensed = SenseEvent(*deed, changes)) {
      recent_.Add(sensed->stimulus);
      series.id() != 0 ? series.Add(*std::move(sensed)) : keep(*std::move(sensed));
    }
  }
  switch_series(0);
  for (const EventPtr& event : changes.events) stale_ |= LearnName(*event) || LearnTopic(*event);
}

// Perceives one event once, through whichever of its stimuli is received best.
std::optional<SensedEvent> Perceiver::SenseEvent(const Burst::Deed& deed,
                                                 const SceneChanges& changes) {
  const SenseModel& model = *sense_model_;
  const HandleResolver resolver{tracker_, changes.aliases};
  const bool single = deed.emissions.size() == 1;
  if (const SharedReading* alike =
          single ? FindSharedReading(deed.emissions[0], model, reader_, resolver) : nullptr) {
    return SensedEvent{alike->stimulus, alike->sense, alike->event};
  }
  const bool unattended = deed.by_creature && IsCrowded() && Find(deed.origin) == nullptr &&
                          !changes.aliases.contains(deed.origin) && !deed.Involves(self_);
  if (unattended && !deed.audible) return std::nullopt;

  const Emission* best = nullptr;
  Reception reception;
  for (const Emission& emission : deed.emissions) {
    const Reception each = model.Of(emission);
    if (each.value <= reception.value) continue;
    best = &emission;
    reception = each;
  }
  if (best == nullptr || !model.Notices(*best, reception)) return std::nullopt;
  if (unattended && reception.value < kEarshot) return std::nullopt;
  const uint64_t id = best->stimulus.id();
  // One who steps over a border may meet what it has just perceived on the other side.
  const bool may_repeat = best->stimulus.hops() > 0 || time_ - stepped_at_ < kLongestLapse;
  if (may_repeat && recent_.Contains(id)) return std::nullopt;

  EventPtr perceived = PerceiveEvent(model, reader_, *best, reception, resolver);
  if (single) ShareReading(*best, model, reader_, resolver, reception, perceived);
  return SensedEvent{id, reception.sense, std::move(perceived)};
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
  if (!player_ || !event.speech || event.speech->topic().empty() || event.own() ||
      !NoteHeard(world_, *event.dialog, *disposition_.mutable_topics())) {
    return false;
  }
  surroundings_.topics = std::make_shared<const v1::HeardTopics>(disposition_.topics());
  disposition_changed_ = true;
  return true;
}

}  // namespace umwelt
