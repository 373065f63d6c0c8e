#include "actors/rules/place/stimuli/lasting_stimuli.h"

#include <algorithm>

#include "actors/rules/stimuli/media.h"

namespace umwelt {
namespace {

std::vector<const v1::Kind*> WornBy(const Entity& entity) {
  std::vector<const v1::Kind*> worn;
  if (!entity.kind->creature()) return worn;
  for (const Entity* held : entity.influencing_contents) {
    if (held->state.holding() == v1::HOLDING_WORN) worn.push_back(held->kind);
  }
  return worn;
}

bool IsMoving(const Entity& entity) {
  return entity.holder == nullptr && entity.state.motion().end_ms() != 0;
}

// Most Places have no doors and no images, and their snapshots share this.
std::shared_ptr<const Sources> ShareSources(Sources sources) {
  static const auto kNone = std::make_shared<const Sources>();
  return sources.empty() ? kNone : std::make_shared<const Sources>(std::move(sources));
}

}  // namespace

LastingStimuli::LastingStimuli(const World& world, const v1::Place& place, Containment& contents,
                               const Time& now)
    : world_(world),
      place_(place),
      contents_(contents),
      now_(now),
      images_(world, contents),
      lighting_(world, contents),
      index_(world, place, contents) {}

void LastingStimuli::InvalidateSnapshot() {
  snapshot_ = nullptr;
  ++version_;
}

void LastingStimuli::InvalidateState(Entity& entity) {
  entity.cache.state = nullptr;
  unpublished_.try_emplace(entity.visit, &entity);
  if (!std::exchange(entity.cache.contents_have_state, false)) return;
  for (Entity* held : entity.contents) InvalidateState(*held);
}

void LastingStimuli::NoteMotion(Entity& entity, bool moving) {
  movers_ -= std::exchange(entity.cache.moving, moving) ? 1 : 0;
  movers_ += moving ? 1 : 0;
  entity.cache.moved_at = now_;
  InvalidateSnapshot();
  entity.cache.changed_in = version_;
}

void LastingStimuli::Touch(const Entity& entity, bool changed) {
  if (place_.has_plot() && entity.owner == nullptr) touched_[entity.outermost().handle] |= changed;
}

void LastingStimuli::OnMoved(Entity& entity) {
  Touch(entity);
  for (Entity* moved : TreeOf(entity)) {
    InvalidateState(*moved);
    lighting_.OnChanged(*moved);
  }
  NoteMotion(entity, IsMoving(entity));
}

void LastingStimuli::OnMotion(Entity& entity) {
  Touch(entity, false);
  InvalidateState(entity);
  lighting_.OnMotion();
  NoteMotion(entity, IsMoving(entity));
}

void LastingStimuli::OnChanged(Entity& entity) {
  Touch(entity);
  entity.cache.stimuli = nullptr;
  InvalidateState(entity);
  lighting_.OnChanged(entity);
  InvalidateSnapshot();
  entity.cache.changed_in = version_;
}

void LastingStimuli::OnLeaving(Entity& entity) {
  Touch(entity);
  if (entity.exit != nullptr) doors_ = nullptr;
  for (Entity* gone : TreeOf(entity)) {
    ForgetAtHand(*gone);
    index_.Erase(*gone);
    unpublished_.erase(gone->visit);
    lighting_.OnLeaving(*gone);
    if (images_.EraseThrough(*gone)) lighting_.Invalidate();
  }
  NoteMotion(entity, false);
}

// For both the holder that the entity has, and the one that it had in the last snapshot.
void LastingStimuli::ForgetAtHand(Entity& entity) {
  entity.outermost().cache.at_hand = nullptr;
  const SourcePtr& before = entity.cache.published;
  if (before == nullptr || before->holder == nullptr) return;
  if (Entity* root = contents_.Find(before->outermost().handle)) root->cache.at_hand = nullptr;
}

void LastingStimuli::SetGround(std::shared_ptr<const Ground> ground) {
  ground_ = std::move(ground);
  lighting_.Invalidate();
  InvalidateSnapshot();
}

void LastingStimuli::SetAmbient(const std::vector<v1::Signal>& signals) {
  EncodedStimuli stimuli;
  stimuli.reserve(signals.size());
  for (const v1::Signal& signal : signals) stimuli.emplace_back(world_, StimulusOf(signal));
  if (stimuli == *ambient_) return;
  created_ += stimuli.size();
  ambient_ = std::make_shared<const EncodedStimuli>(std::move(stimuli));
  lighting_.Invalidate();
  InvalidateSnapshot();
}

void LastingStimuli::SetImages(const Entity& relay_end, EntityId from, const v1::Lasting& lasting) {
  if (!images_.Set(relay_end, from, lasting, created_)) return;
  lighting_.Invalidate();
  InvalidateSnapshot();
}

bool LastingStimuli::IsOutdated(const v1::Stimulus& relayed) const {
  return images_.IsOutdated(EntityId{relayed.emitter()}, Handle{relayed.source().handle()});
}

void LastingStimuli::UpdateLights() {
  lighting_.Update({*ambient_, images_, ground_, now_, moving()});
}

const Lights& LastingStimuli::lights() {
  UpdateLights();
  return *lighting_.lights();
}

Appearance::Subject LastingStimuli::SubjectOf(const Entity& entity,
                                              const Illumination& light) const {
  return {entity.id, entity.handle, *entity.kind, entity.state, WornBy(entity), light};
}

Appearance LastingStimuli::AppearanceOf(const Entity& entity) {
  UpdateLights();
  return {world_, SubjectOf(entity, lighting_.On(entity, now_))};
}

// Light and footsteps change all the time as things move, so those alone need no new Appearance.
void LastingStimuli::UpdateStimuli(Entity& entity) {
  SourceCache& cache = entity.cache;
  UpdateLights();
  const Illumination light = lighting_.On(entity, now_);
  const Illumination before = std::exchange(cache.light, light);
  const bool only_dimmer_or_brighter = cache.reflectance > 0 && light.paint == before.paint &&
                                       light.intensity > 0 && before.intensity > 0;
  const bool rebuild = cache.stimuli == nullptr || (light != before && !only_dimmer_or_brighter);
  if (!rebuild && light == before && entity.footsteps == cache.footsteps) return;

  EncodedStimuli stimuli;
  if (!rebuild) {
    stimuli = *cache.stimuli;
    if (cache.footsteps > 0) stimuli.pop_back();
    for (EncodedStimulus& stimulus : stimuli) {
      if (light != before && stimulus.medium->key() == kLight)
        stimulus.intensity = cache.reflectance * light.intensity;
    }
  } else if (entity.exit == nullptr || (!entity.exit->hidden() && !entity.exit->door().empty())) {
    // An exit that is hidden or has no door is a relay and nothing else.
    const Appearance appearance(world_, SubjectOf(entity, light));
    stimuli = appearance.Lasting();
    cache.reflectance = appearance.reflectance();
    created_ += stimuli.size();
  }
  cache.footsteps = entity.footsteps;
  if (entity.footsteps > 0)
    stimuli.emplace_back(world_, FootstepsOf(entity.id, entity.handle, entity.footsteps));
  cache.stimuli = std::make_shared<const EncodedStimuli>(std::move(stimuli));
}

uint64_t LastingStimuli::VisitAs(Entity& entity, const v1::Kind& look) {
  SourceCache& cache = entity.cache;
  if (cache.first_look == nullptr) cache.first_look = &look;
  if (&look == cache.first_look) return entity.visit;
  if (std::exchange(cache.other_look, &look) != &look) cache.other_visit = contents_.NextVisit();
  return cache.other_visit;
}

const SourcePtr& LastingStimuli::StateOf(Entity& entity) {
  SourceCache& cache = entity.cache;
  if (cache.state != nullptr) return cache.state;
  UpdateStimuli(entity);
  if (entity.holder != nullptr) entity.holder->cache.contents_have_state = true;
  Appearance::Subject subject = SubjectOf(entity, cache.light);
  const v1::Kind& look = Appearance::ApparentKind(world_, subject);
  const uint64_t visit = VisitAs(entity, look);
  const v1::Carryover& carried = entity.state.carryover();
  const bool as_it_came = visit == entity.visit && entity.state.has_carryover();
  cache.state = std::make_shared<const PerceptionState>(PerceptionState{
      .handle = entity.handle,
      .stimuli = cache.stimuli,
      .motion = entity.motion(),
      .facing = entity.state.facing(),
      .holder = entity.holder != nullptr ? StateOf(*entity.holder) : nullptr,
      .exit = entity.exit,
      .apparent_kind = &look,
      .footprint = entity.outermost().footprint,
      .holding = entity.state.holding(),
      .displayed = IsDisplayed(entity),
      .shut = entity.shut(),
      .visit = visit,
      .known_as = as_it_came ? Handle{carried.known_as()} : contents_.HandleOf(visit),
      .secret = carried.secret(),
      .id = entity.id,
      .kind = entity.kind,
      .name = entity.state.name(),
      .growth = 1.0 - entity.state.immaturity(),
      .seated = entity.seat != nullptr,
      .count = entity.count(),
      .moved_at = cache.moved_at,
      .light = cache.light.intensity,
      .worn = std::move(subject.worn)});
  return cache.state;
}

void LastingStimuli::ListDoors() {
  Sources doors;
  for (const auto& [visit, entity] : contents_.all()) {
    if (entity.exit == nullptr) break;  // Exits come first.
    if (!entity.exit->door().empty()) doors.push_back(entity.cache.state);
  }
  for (const auto& [visit, ghost] : contents_.ghosts()) {
    if (ghost.exit != nullptr) doors.push_back(ghost.cache.state);
  }
  doors_ = ShareSources(std::move(doors));
}

const std::shared_ptr<const StimulusSnapshot>& LastingStimuli::snapshot() {
  UpdateLights();
  if (lighting_.TakeChanged()) {
    for (auto* entities : {&contents_.all(), &contents_.ghosts()}) {
      for (auto& [visit, entity] : *entities) {
        if (entity.cache.state != nullptr && entity.cache.light != lighting_.On(entity, now_))
          InvalidateState(entity);
      }
    }
    snapshot_ = nullptr;
  }
  if (snapshot_ != nullptr && !index_.HasWalkersDue(now_)) return snapshot_;

  // An entity stays listed until its state is made, which may throw.
  for (auto each = unpublished_.begin(); each != unpublished_.end();
       each = unpublished_.erase(each)) {
    Entity& entity = *each->second;
    StateOf(entity);
    ForgetAtHand(entity);
    index_.Put(entity, now_);
    if (entity.exit != nullptr) doors_ = nullptr;
  }
  index_.PutWalkersDue(now_);
  if (doors_ == nullptr) ListDoors();

  auto snapshot =
      std::make_shared<StimulusSnapshot>(StimulusSnapshot{.place = &place_,
                                                          .ground = ground_,
                                                          .lights = lighting_.lights(),
                                                          .ambient = ambient_,
                                                          .doors = doors_,
                                                          .images = ShareSources(images_.States()),
                                                          .visits = contents_.visits(),
                                                          .secret = Raw(contents_.HandleOf(0))});
  index_.ShareWith(*snapshot);
  return snapshot_ = std::move(snapshot);
}

const std::shared_ptr<const Sources>& LastingStimuli::AtHand(Entity& entity) {
  Entity& root = entity.outermost();
  if (root.cache.at_hand == nullptr && !root.contents.empty()) {
    Sources states;
    for (const Entity* each : TreeOf(root)) states.push_back(each->cache.state);
    root.cache.at_hand = ShareSources(std::move(states));
  }
  return root.cache.at_hand;
}

std::vector<Entity*> LastingStimuli::Near(Vec spot, double metres, bool ghosts) {
  std::vector<Entity*> near;
  const auto consider = [&](Entity* entity) {
    if (entity->holder == nullptr && entity->exit == nullptr &&
        (entity->owner != nullptr) == ghosts &&
        Distance(entity->motion().At(now_), spot) <= metres) {
      near.push_back(entity);
    }
  };
  if (index_.HasWalkersDue(now_)) snapshot_ = nullptr;
  index_.PutWalkersDue(now_);
  index_.ForEachNear(spot, metres,
                     [&](Handle handle) { consider(contents_.FindEvenGhost(handle)); });
  for (const auto& [visit, entity] : unpublished_) consider(entity);
  std::ranges::sort(near, {}, &Entity::visit);
  near.erase(std::ranges::unique(near).begin(), near.end());
  return near;
}

}  // namespace umwelt
