// The part of Perceiver that turns a snapshot of lasting stimuli into a scene.
#include <algorithm>
#include <cstdint>
#include <utility>

#include "actors/rules/perception/perceiver.h"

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

std::shared_ptr<const SenseModel> Perceiver::MakeSenseModel(const StimulusSnapshot& snapshot,
                                                            Time now) const {
  const SourcePtr& observer = snapshot.sources[snapshot.IndexOf(self_)];
  return std::make_shared<const SenseModel>(world_, kind_, disposition_, focus_, observer, snapshot,
                                            now);
}

// Compares `next` with the last snapshot, and reads again only the sources that differ.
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
  const auto drop_departed = [&](uint64_t until_visit) {
    for (; old < known.size() && known[old]->visit < until_visit; ++old) {
      attention_.Drop(known[old]->handle, {*sense_model_, reader_, memory_, changes.noticed});
      if (readings_[old] == nullptr) continue;
      changes.vanished.push_back(readings_[old]);
      if (known[old]->original != Handle::kNone)
        changes.aliases.emplace(known[old]->original, readings_[old]);
    }
  };
  for (const SourcePtr& source : next->sources) {
    drop_departed(source->visit);
    const bool same = old < known.size() && known[old]->visit == source->visit;
    if (same && !everything && known[old] == source) {
      readings.push_back(std::move(readings_[old]));
    } else {
      readings.push_back(Reread(*source, imaged, *next, changes));
      NoteChange(same ? readings_[old] : nullptr, readings.back(), changes);
    }
    if (same) ++old;
  }
  drop_departed(UINT64_MAX);
  everything = everything || next->ambient != snapshot_->ambient;
  if (everything) {
    attention_.Update(nullptr, *next->ambient, nullptr,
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
  const bool is_image = source.relay_end != nullptr;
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
  const bool is_ambience = source.IsRelayedAmbience();
  if (thing == nullptr) {
    attention_.Drop(source.handle, {*sense_model_, reader_, memory_, changes.noticed});
  } else if (!thing->self) {
    attention_.Update(
        &source, *source.stimuli,
        is_ambience ? PerceiveThing(*sense_model_, reader_, *source.relay_end) : thing,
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

}  // namespace umwelt
