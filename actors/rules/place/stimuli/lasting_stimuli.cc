#include "actors/rules/place/stimuli/lasting_stimuli.h"

#include <algorithm>
#include <utility>

#include "actors/rules/core/random.h"
#include "actors/rules/stimuli/stimulus_path.h"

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

void InvalidateState(Entity& entity) {
  entity.perception_state = nullptr;
  if (!std::exchange(entity.contents_have_state, false)) return;
  for (Entity* held : entity.contents) InvalidateState(*held);
}

// How much of the light from `source` falls on `lit`.
double LightGain(const Entity& source, const Entity& lit, const v1::Medium& light, Time now) {
  double gain = Falloff(light, Distance(source.motion().At(now), lit.motion().At(now)));
  for (const Entity* held = &source; held->holder != nullptr; held = held->holder) {
    if (lit.IsWithin(*held->holder) && !held->holder->kind->creature()) break;
    gain *= WallGain(*held->holder->kind, held->holder->shut(), IsDisplayed(*held), kLight);
  }
  return gain;
}

const std::shared_ptr<const EncodedStimuli>& NoStimuli() {
  static const auto kNone = std::make_shared<const EncodedStimuli>();
  return kNone;
}

void ListGlare(StimulusSnapshot& snapshot) {
  for (const SourcePtr& source : snapshot.sources) {
    for (const EncodedStimulus& stimulus : *source->stimuli) {
      const double intensity = stimulus.intensity;
      const bool outshone =
          std::ranges::any_of(*snapshot.ambient, [&](const EncodedStimulus& ambient) {
            return ambient.medium == stimulus.medium && ambient.intensity >= intensity;
          });
      if (intensity > 1 && !outshone) snapshot.glare.emplace_back(source.get(), &stimulus);
    }
  }
}

}  // namespace

// A carried light or relay counts as in plain view, since it would not work in a pocket.
bool IsDisplayed(const Entity& entity) {
  return entity.state.holding() != v1::HOLDING_CARRIED || !entity.kind->relays().empty() ||
         GlowOf(*entity.kind, entity.state) > 0;
}

LastingStimuli::LastingStimuli(const World& world, const v1::Place& place, Containment& contents,
                               const Time& now)
    : world_(world), place_(place), light_(world.medium(kLight)), contents_(contents), now_(now) {}

void LastingStimuli::InvalidateSnapshot() {
  snapshot_ = nullptr;
  ++version_;
}

void LastingStimuli::OnMoved(Entity& entity) {
  for (Entity* moved : TreeOf(entity)) {
    moved->perception_state = nullptr;
    if (moved->kind->has_lamp()) UpdateLamp(*moved);
  }
  InvalidateSnapshot();
}

void LastingStimuli::OnChanged(Entity& entity) {
  entity.stimuli = nullptr;
  InvalidateState(entity);
  UpdateLamp(entity);
  InvalidateSnapshot();
}

void LastingStimuli::UpdateLamp(const Entity& entity) {
  if (GlowOf(*entity.kind, entity.state) > 0) {
    lamps_.insert(entity.handle);
  } else {
    lamps_.erase(entity.handle);
  }
}

void LastingStimuli::SetAmbient(const std::vector<v1::Signal>& signals) {
  EncodedStimuli stimuli;
  stimuli.reserve(signals.size());
  for (const v1::Signal& signal : signals)
    stimuli.emplace_back(world_.medium(signal.medium()), StimulusOf(signal));
  if (stimuli == *ambient_) return;
  created_ += stimuli.size();
  ambient_ = std::make_shared<const EncodedStimuli>(std::move(stimuli));
  InvalidateSnapshot();
}

void LastingStimuli::SetImages(const Entity& relay_end, EntityId from, const v1::Lasting& lasting) {
  std::vector<Handle> order;
  std::map<Handle, EncodedStimuli> by_original;
  for (v1::Stimulus stimulus : lasting.stimuli()) {
    const Handle original{stimulus.source().handle()};
    if (!by_original.contains(original)) order.push_back(original);
    stimulus.add_via(Raw(relay_end.id));
    by_original[original].emplace_back(world_.medium(stimulus.medium()), stimulus);
  }
  bool changed =
      std::erase_if(images_, [&](const auto& entry) {
        const auto& [through, sender, original] = entry.first;
        return through == relay_end.handle && sender == from && !by_original.contains(original);
      }) > 0;
  for (const Handle original : order) {
    const ImageKey key{relay_end.handle, from, original};
    if (images_.size() >= kMaxImages && !images_.contains(key)) continue;
    Image& image = images_[key];
    EncodedStimuli& stimuli = by_original[original];
    if (image.stimuli != nullptr && *image.stimuli == stimuli) continue;
    if (image.visit == 0) image.visit = contents_.NextVisit();
    created_ += stimuli.size();
    image.stimuli = std::make_shared<const EncodedStimuli>(std::move(stimuli));
    image.perception_state = nullptr;
    changed = true;
  }
  if (changed) InvalidateSnapshot();
}

Illumination LastingStimuli::LightOn(const Entity& entity) const {
  Lighting light;
  for (const EncodedStimulus& stimulus : *ambient_) {
    light.Add(stimulus.shine, stimulus.paint);
  }
  for (const Handle handle : lamps_) {
    const Entity* lamp = contents_.Find(handle);
    const double glow = lamp != nullptr ? GlowOf(*lamp->kind, lamp->state) : 0;
    if (glow > 0)
      light.Add(glow * LightGain(*lamp, entity, light_, now_),
                PaintOf(lamp->kind->lamp().colour()));
  }
  for (const auto& [key, image] : images_) {
    const Entity* relay_end = contents_.Find(std::get<0>(key));
    for (const EncodedStimulus& stimulus : *image.stimuli) {
      if (relay_end == nullptr || stimulus.shine == 0) continue;
      light.Add(stimulus.shine * LightGain(*relay_end, entity, light_, now_), stimulus.paint);
    }
  }
  return light.Sum();
}

bool LastingStimuli::IsOutdated(const v1::Stimulus& relayed) const {
  return IsOutdated(EntityId{relayed.emitter()}, Handle{relayed.source().handle()});
}

bool LastingStimuli::IsOutdated(EntityId emitter, Handle original) const {
  const Entity* here = contents_.Find(emitter);
  return here != nullptr && here->handle != original;
}

Appearance LastingStimuli::AppearanceOf(const Entity& entity) const {
  return {world_,
          {entity.id, entity.handle, *entity.kind, entity.state, WornBy(entity), LightOn(entity)}};
}

const SourcePtr& LastingStimuli::StateOf(Entity& entity) {
  if (entity.stimuli == nullptr) {
    entity.light = LightOn(entity);
    // An exit that is hidden or has no door is a relay and nothing else.
    const bool opening =
        entity.exit != nullptr && (entity.exit->hidden() || entity.exit->door().empty());
    entity.stimuli = opening
                         ? NoStimuli()
                         : std::make_shared<const EncodedStimuli>(AppearanceOf(entity).Lasting());
    created_ += entity.stimuli->size();
  }
  if (entity.perception_state == nullptr) {
    if (entity.holder != nullptr) entity.holder->contents_have_state = true;
    std::vector<const v1::Kind*> worn = WornBy(entity);
    const v1::Kind& apparent_kind = Appearance::ApparentKind(
        world_, {entity.id, entity.handle, *entity.kind, entity.state, worn});
    entity.perception_state = std::make_shared<const PerceptionState>(
        PerceptionState{.visit = entity.visit,
                        .handle = entity.handle,
                        .id = entity.id,
                        .kind = entity.kind,
                        .name = entity.state.name(),
                        .apparent_kind = &apparent_kind,
                        .stimuli = entity.stimuli,
                        .motion = entity.motion(),
                        .facing = entity.state.facing(),
                        .holder = entity.holder != nullptr ? StateOf(*entity.holder) : nullptr,
                        .holding = entity.state.holding(),
                        .displayed = IsDisplayed(entity),
                        .shut = entity.shut(),
                        .growth = 1.0 - entity.state.immaturity(),
                        .seated = entity.seat != nullptr,
                        .worn = std::move(worn),
                        .exit = entity.exit});
  }
  return entity.perception_state;
}

const std::shared_ptr<const StimulusSnapshot>& LastingStimuli::snapshot() {
  if (snapshot_ != nullptr) return snapshot_;
  std::erase_if(lamps_, [&](Handle lamp) { return contents_.Find(lamp) == nullptr; });
  for (auto& [visit, entity] : contents_.all()) {
    if (entity.stimuli == nullptr || entity.light == LightOn(entity)) continue;
    entity.stimuli = nullptr;
    for (Entity* held : TreeOf(entity)) held->perception_state = nullptr;
  }
  auto snapshot =
      std::make_shared<StimulusSnapshot>(StimulusSnapshot{.place = &place_, .ambient = ambient_});
  snapshot->sources.reserve(contents_.all().size());
  for (auto& [visit, entity] : contents_.all()) snapshot->sources.push_back(StateOf(entity));
  AddImages(*snapshot);
  ListGlare(*snapshot);
  snapshot->Index();
  return snapshot_ = std::move(snapshot);
}

void LastingStimuli::AddImages(StimulusSnapshot& snapshot) {
  std::erase_if(images_, [&](const auto& entry) {
    return contents_.Find(std::get<0>(entry.first)) == nullptr;
  });
  for (auto& [key, image] : images_) {
    if (IsOutdated(image.stimuli->front().emitter, std::get<2>(key))) continue;
    const SourcePtr& relay_end = StateOf(*contents_.Find(std::get<0>(key)));
    if (image.perception_state == nullptr || image.perception_state->relay_end != relay_end) {
      image.perception_state = std::make_shared<const PerceptionState>(
          PerceptionState{.visit = image.visit,
                          .handle = contents_.HandleOf(image.visit),
                          .stimuli = image.stimuli,
                          .motion = relay_end->motion,
                          .relay_end = relay_end,
                          .original = std::get<2>(key)});
    }
    snapshot.sources.push_back(image.perception_state);
    snapshot.has_images = true;
  }
  if (snapshot.has_images) std::ranges::sort(snapshot.sources, {}, &PerceptionState::visit);
}

}  // namespace umwelt
