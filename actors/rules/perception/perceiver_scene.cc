// The part of Perceiver that turns a snapshot of lasting stimuli into a scene.
#include <algorithm>
#include <tuple>

#include "actors/rules/core/find.h"
#include "actors/rules/perception/perceiver.h"

namespace umwelt {
namespace {

std::vector<Way> WaysOutOf(const World& world, const v1::Place& place) {
  std::vector<Way> ways;
  for (const v1::Exit& exit : place.exits()) {
    if (exit.hidden()) continue;
    ways.push_back(
        {.exit = &exit, .border = WholeRegionOf(world.place(exit.to())) != WholeRegionOf(place)});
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

}  // namespace

// Without senses, as most plants are, an observer knows only of itself.
bool Perceiver::IsUnaffectedBy(const StimulusBatch& batch) const {
  return !stale_ && !player_ && kind_.senses().empty() &&
         batch.snapshot->ground == surroundings_.ground &&
         batch.snapshot->Find(self_)->get() == &sense_model_->observer() &&
         sense_model_->observer().motion.resting();
}

void Perceiver::UpdateSenseModel() {
  const SourcePtr& state = *snapshot_->Find(self_);
  const SenseModel* before = sense_model_.get();
  const bool moved = before != nullptr && before->observer().handle == self_ &&
                     before->observer().moved_at != state->moved_at;
  SenseModel model(world_,
                   {kind_, disposition_, focus_, state, moved ? before->observer_state() : nullptr,
                    at_hand_.get(), stale_ ? nullptr : before, surroundings_.traits.get()},
                   *snapshot_, time_);
  observer_moved_ |= before != nullptr && before->position() != model.position();
  const bool same = before != nullptr && model.Matches(*before);
  observer_changed_ |= !same;
  if (same) {
    sense_model_->Renew(model);
  } else {
    sense_model_ = std::make_shared<SenseModel>(std::move(model));
  }
}

Perceiver::Extent Perceiver::ExtentFor(const StimulusBatch& batch, Time now) const {
  if (!batch.next || stale_) return Extent::kAll;
  // If the next batch is due already, the node is overloaded, and catches up by passing over this.
  const bool outrun =
      player_ && !batch.result && now >= *batch.next && time_ - near_update_at_ < kLongestLapse;
  if (batch.early || outrun) return Extent::kMentioned;
  const int updates = std::clamp(static_cast<int>(tracker_.effort() / kFarSightingsPerUpdate),
                                 kFarUpdates, kMaxFarUpdates);
  const bool far_is_due = near_updates_ + 1 >= updates && time_ - whole_update_at_ >= kFarInterval;
  return tracker_.busy() && !far_is_due ? Extent::kNear : Extent::kAll;
}

void Perceiver::UpdateScene(Extent extent, std::span<const Handle> mentioned, Time now,
                            SceneChanges& changes) {
  const bool reread = std::exchange(stale_, false);
  const bool observer_changed = std::exchange(observer_changed_, false) || reread;
  std::erase_if(actors_, [&](const auto& actor) { return actor.second <= time_; });
  absl::InlinedVector<Handle, kMaxActors + 2> kept;
  for (const auto& [actor, until] : actors_) kept.push_back(actor);
  for (const Handle each : {focus_, named_}) {
    if (each != Handle::kNone) kept.push_back(each);
  }

  const Attention::Context senses{*sense_model_, reader_, memory_, changes.noticed, now};
  tracker_.Update({.snapshot = *snapshot_,
                   .at_hand = at_hand_.get(),
                   .senses = senses,
                   .extent = extent,
                   .observer_changed = observer_changed,
                   .observer_moved = std::exchange(observer_moved_, false),
                   .reread = reread,
                   .patient = player_ && sense_model_->observer().motion.resting(),
                   .kept = {kept.data(), kept.size()},
                   .container = named_,
                   .mentioned = mentioned},
                  attention_, changes);
  behind_ = extent != Extent::kAll;
  if (extent == Extent::kNear) ++near_updates_;
  if (extent != Extent::kMentioned) near_update_at_ = time_;
  if (extent == Extent::kAll) whole_update_at_ = time_;
  if (extent == Extent::kAll && near_updates_ + 1 >= kFarUpdates) near_updates_ = 0;

  // Otherwise whatever came back into the scene would betray itself as the same thing.
  if (Find(named_) == nullptr) named_ = Handle::kNone;
  std::erase_if(actors_, [&](const auto& actor) { return Find(actor.first) == nullptr; });
  if (focus_ != Handle::kNone && Find(focus_) == nullptr) {
    focus_ = Handle::kNone;
    stale_ = true;
  }

  const bool ambient_changed = std::exchange(ambient_, snapshot_->ambient) != snapshot_->ambient;
  if (observer_changed || ambient_changed) attention_.Update(nullptr, *ambient_, nullptr, senses);
  UpdateSurroundings(observer_changed || ambient_changed, changes);
  if (reread || changes.surroundings_changed || !changes.appeared.empty() ||
      !changes.changed.empty() || !changes.moved.empty() || !changes.vanished.empty() ||
      (scene_ != nullptr && (observer_changed || scene_->full != surroundings_.full))) {
    scene_ = nullptr;
  }
}

void Perceiver::UpdateSurroundings(bool observer_changed, SceneChanges& changes) {
  const SenseModel& model = *sense_model_;
  const PerceptionState& own = model.observer();
  const v1::Medium& light = model.light();
  Scene& scene = surroundings_;
  scene.self = Find(self_);
  scene.ground = snapshot_->ground;
  scene.growth = own.growth;
  scene.seated = own.seated;
  scene.full = tracker_.full();

  const bool shines = tracker_.shines();
  if (!observer_changed && shines_ == shines) {
    if (scene.ground != nullptr || !snapshot_->doors->empty())
      changes.surroundings_changed |= UpdateWays(false);
    return;
  }
  shines_ = shines;

  // The lamp that lights an observer may be behind it.
  bool sees = shines ||
              (own.holder == nullptr && Reaches(model.Beyond(light, own.light, 0), kLightToSeeBy));
  std::vector<Impression> ambience;
  for (const EncodedStimulus& stimulus : *ambient_) {
    const double reception = model.Of(nullptr, stimulus).value;
    if (!model.Perceptible(reception)) continue;
    sees = sees || (stimulus.shine > 0 && Reaches(reception, kLightToSeeBy));
    if (observer_changed) ambience.push_back(reader_.ImpressionOf(stimulus, reception));
  }
  const bool blind = model.Beyond(light, 1, 0) == 0;
  changes.sight_changed |= std::exchange(scene.sees, sees) != sees;
  changes.sight_changed |= std::exchange(scene.blind, blind) != blind;
  changes.surroundings_changed |= changes.sight_changed;
  if (observer_changed && ambience != scene.ambience) {
    scene.ambience = std::move(ambience);
    changes.surroundings_changed = true;
  }
  changes.surroundings_changed |= UpdateWays(observer_changed);
}

// Returns whether a player would be told anything new of them.
bool Perceiver::UpdateWays(bool observer_changed) {
  Scene& scene = surroundings_;
  const v1::Place& place = *snapshot_->place;
  if (std::exchange(scene.place, &place) != &place) scene.ways = WaysOutOf(world_, place);
  // Those beyond a border come and go.
  if (place.has_plot()) scene.hidden_doors.clear();
  if (scene.hidden_doors.empty()) {
    for (const SourcePtr& door : *snapshot_->doors) {
      if (door->exit->hidden()) scene.hidden_doors.push_back(HiddenDoor(*door));
    }
  }

  bool changed = false;
  for (Way& way : scene.ways) {
    const SourcePtr* door = way.exit->door().empty()
                                ? nullptr
                                : FindBy(*snapshot_->doors, way.exit, &PerceptionState::exit);
    const ThingPtr before =
        std::exchange(way.door, door != nullptr ? Find((*door)->handle) : nullptr);
    // On ground an exit must have been seen itself, and is then remembered.
    bool located =
        scene.ground == nullptr ? scene.sees : way.located || place.ground().public_map();
    if (!located && scene.ground != nullptr && locates_exits_ && (observer_changed || !behind_))
      located = SeesGround(*sense_model_, *snapshot_, PositionOf(place, *way.exit));
    changed |= std::exchange(way.located, located) != located;
    changed |= (before == nullptr) != (way.door == nullptr);
  }
  return changed;
}

const std::shared_ptr<const Scene>& Perceiver::scene() const {
  if (scene_ != nullptr || surroundings_.place == nullptr) return scene_;
  for (const SceneTracker::Entry& entry : tracker_.entries()) __builtin_prefetch(entry.thing.get());
  auto scene = std::make_shared<Scene>(surroundings_);
  scene->things.reserve(tracker_.entries().size());
  for (const SceneTracker::Entry& entry : tracker_.entries()) {
    if (entry.thing != nullptr) scene->things.push_back(entry.thing);
  }
  return scene_ = std::move(scene);
}

std::shared_ptr<const Scene> Perceiver::WholeScene() const {
  if (!tracker_.overflowed()) return nullptr;
  std::vector<std::tuple<double, uint64_t, ThingPtr>> others;
  snapshot_->sources.ForEach([&](const SourceByHandle& each) {
    const PerceptionState& source = *each.source;
    if (Find(source.handle) != nullptr) return;
    if (ThingPtr thing = PerceiveThing(*sense_model_, reader_, source)) {
      const double metres = Distance(thing->motion.At(time_), sense_model_->position());
      const uint64_t order = thing->known_as != Handle::kNone
                                 ? source.visit
                                 : Mix(Mix(snapshot_->secret, MillisOf(time_)), each.key);
      others.emplace_back(metres, order, std::move(thing));
    }
  });
  std::ranges::sort(others);
  auto whole = std::make_shared<Scene>(*scene());
  for (auto& [metres, order, thing] : others) whole->things.push_back(std::move(thing));
  return whole;
}

}  // namespace umwelt
