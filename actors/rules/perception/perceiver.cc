#include "actors/rules/perception/perceiver.h"

#include <algorithm>

#include "actors/rules/core/limits.h"
#include "actors/rules/core/prefetch.h"

namespace umwelt {

Perceiver::Perceiver(const World& world, const v1::Kind& kind, uint64_t seed,
                     v1::Disposition disposition, bool player)
    : world_(world),
      kind_(kind),
      player_(player),
      disposition_(std::move(disposition)),
      reader_(world, seed, disposition_),
      tracker_(kind.scene_limit() > 0 ? kind.scene_limit()
               : player               ? kPlayerSceneLimit
                                      : kCreatureSceneLimit),
      // So that those who began together do not all look afar at once.
      near_updates_(static_cast<int>(Mix(seed) % kFarUpdates)),
      surroundings_{.true_kind = &kind} {
  if (player) surroundings_.topics = std::make_shared<const v1::HeardTopics>(disposition_.topics());
}

SceneChanges Perceiver::Receive(const StimulusBatch& batch, Time now) {
  const bool entered = batch.self != self_;
  const bool stepped = !entered && batch.snapshot->place != snapshot_->place;
  if (entered) Enter(batch.self);
  if (stepped) {
    tracker_.Reorder();
    stepped_at_ = batch.time;
    stale_ = true;
  }
  if (batch.snapshot != snapshot_ || !batch.bursts.empty()) {
    Prefetch(sense_model_.get(), sizeof(SenseModel));
    Prefetch(bursts_);
    memory_.FetchAhead();
  }
  const bool moving = std::ranges::any_of(batch.snapshot->trees(), [](const SourceTree* tree) {
    return tree->root() != nullptr && tree->root()->summary.moving;
  });
  const bool changed =
      (batch.snapshot != snapshot_ || (moving && batch.time != time_)) && !IsUnaffectedBy(batch);
  time_ = batch.time;
  skipped_.reset();
  forecast_due_ = batch.skipped_stride > Millis(0);
  if (forecast_due_) skipped_ = {*batch.next - batch.skipped_stride, batch.skipped_stride};
  snapshot_ = batch.snapshot;
  at_hand_ = batch.at_hand;
  if (changed || stale_) UpdateSenseModel();
  if (batch.glimpse != nullptr) glimpse_ = batch.glimpse;

  SceneChanges changes{.stepped = stepped, .surroundings_changed = stepped};
  const Deeds deeds = DeedsAround(batch);
  if (NoteActors(batch) || changed || stale_ || behind_) {
    const Extent extent = ExtentFor(batch, now);
    std::vector<Handle> mentioned;
    for (const Burst::Deed* deed : extent != Extent::kAll ? deeds : Deeds()) {
      const v1::Action& action = deed->emissions.front().stimulus.action();
      if (!deed->audible && Find(deed->origin) == nullptr && tracker_.overflowed()) continue;
      for (const Handle party : {deed->origin, Handle{action.object().handle()}}) {
        if (party != Handle::kNone) mentioned.push_back(party);
      }
    }
    UpdateScene(extent, mentioned, now, changes);
  }
  if (entered) changes = {.entered = true, .noticed = std::move(changes.noticed)};
  SenseEvents(deeds, now, changes);
  for (const auto& burst : batch.bursts) bursts_.push_back({burst, sense_model_, now});
  if (!batch.bursts.empty() || now > bursts_expire_) PruneBursts(now);
  memory_.Prune(now);
  recent_.Prune(now);
  return changes;
}

void Perceiver::Enter(Handle self) {
  self_ = self;
  focus_ = named_ = Handle::kNone;
  actors_.clear();
  tracker_.Clear();
  surroundings_.place = nullptr;
  surroundings_.hidden_doors.clear();
  attention_.Clear();
  memory_.Clear();
  bursts_.clear();
  named_door_.clear();
  stale_ = true;
}

SceneChanges Perceiver::Reenter(Time now) {
  const std::optional<Strides> skipped = skipped_;
  SceneChanges changes = Receive({.self = std::exchange(self_, Handle::kNone),
                                  .time = time_,
                                  .snapshot = snapshot_,
                                  .at_hand = at_hand_},
                                 now);
  skipped_ = skipped;
  forecast_due_ = skipped.has_value();
  return changes;
}

void Perceiver::PruneBursts(Time now) {
  if (bursts_.size() > kKeptBursts) bursts_.erase(bursts_.begin(), bursts_.end() - kKeptBursts);
  std::erase_if(bursts_,
                [&](const KeptBurst& kept) { return now - kept.received > kBurstsKeptFor; });
  bursts_expire_ = bursts_.empty() ? Time::max() : bursts_.front().received + kBurstsKeptFor;
}

SceneChanges Perceiver::Refresh(Time now) {
  SceneChanges changes;
  if (!stale()) return changes;
  // The strides were skipped for other senses than these, so catch up with what has passed.
  forecast_due_ = skipped_.has_value();
  if (skipped_) time_ = std::max(time_, std::min(now - skipped_->step, skipped_->last));
  UpdateSenseModel();
  UpdateScene(Extent::kAll, {}, now, changes);
  return changes;
}

std::optional<Time> Perceiver::TakeWantedStride() {
  if (!std::exchange(forecast_due_, false) || skipped_->last <= time_) return std::nullopt;
  // In a full scene any step may change what is received best.
  if (tracker_.overflowed()) return skipped_->FirstAfter(time_);
  return FirstStrideWithChange(*sense_model_, *snapshot_, *skipped_);
}

void Perceiver::SetTraits(const Traits& traits) {
  if (!traits.empty()) surroundings_.traits = std::make_shared<const Traits>(traits);
}

void Perceiver::Follow(EntityId identity) {
  disposition_changed_ |= disposition_.following() != Raw(identity);
  disposition_.set_following(Raw(identity));
}

void Perceiver::SetUnits(v1::Units units) {
  surroundings_.units = units;
  scene_ = nullptr;
}

void Perceiver::Attend(const Thing& thing) {
  if (!tracker_.overflowed() || thing.self || thing.carried || named_ == thing.handle) return;
  named_ = thing.handle;
  stale_ |= Find(named_) == nullptr ||
            (tracker_.overflowed(SceneTracker::kThings) && thing.SeemsContainer());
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
  for (const SceneTracker::Entry& entry : tracker_.entries()) {
    const PerceptionState& from = *entry.source;
    const ThingPtr& thing = from.IsRelayedAmbience() ? Find(from.relay_end->handle) : entry.thing;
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
    const ThingPtr source = held->source != nullptr ? Find(held->source->handle) : nullptr;
    if (source != nullptr || held->source == nullptr) noticed.push_back({source, held->impression});
  }
  return noticed;
}

std::optional<ExitView> Perceiver::TakeExitView() {
  const auto glimpse = std::exchange(glimpse_, nullptr);
  if (glimpse == nullptr) return std::nullopt;
  return PerceiveExitView(world_, *sense_model_, reader_, *glimpse);
}

}  // namespace umwelt
