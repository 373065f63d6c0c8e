#include "actors/rules/place/stimuli/place_lighting.h"

#include "actors/rules/stimuli/media.h"
#include "actors/rules/stimuli/stimulus_path.h"

namespace umwelt {
namespace {

// How much of a source's light gets out of its holders, up to any that `lit` is in too.
double LightThroughHolders(const Entity& source, const Entity* lit) {
  double gain = 1;
  for (const Entity* held = &source; held->holder != nullptr; held = held->holder) {
    const Entity& holder = *held->holder;
    if (lit != nullptr && lit->IsWithin(holder) && !holder.kind->creature()) break;
    gain *= WallGain(*holder.kind, holder.shut(), IsDisplayed(*held), kLight);
  }
  return gain;
}

}  // namespace

// A carried light or relay counts as in plain view, since it would not work in a pocket.
bool IsDisplayed(const Entity& entity) {
  return entity.state.holding() != v1::HOLDING_CARRIED || !entity.kind->relays().empty() ||
         GlowOf(*entity.kind, entity.state) > 0;
}

PlaceLighting::PlaceLighting(const World& world, const Containment& contents)
    : light_(world.medium(kLight)), contents_(contents) {}

// A lid that shuts may be that of a lamp's box, so a change to any holder counts.
void PlaceLighting::OnChanged(const Entity& entity) {
  const bool glows = GlowOf(*entity.kind, entity.state) > 0;
  if (glows) lamps_[entity.visit] = &entity;
  const bool may_enclose = entity.kind->container() && !entity.contents.empty() && !uniform_;
  if (glows || lamps_.erase(entity.visit) > 0 || may_enclose || !entity.kind->relays().empty())
    Invalidate();
}

void PlaceLighting::OnLeaving(const Entity& entity) {
  if (lamps_.erase(entity.visit) > 0) Invalidate();
}

bool PlaceLighting::IsOutOfDate(const Setting& setting) const {
  // Lighting a crowd again is dear, so while things move there it is not done for every command.
  constexpr size_t kManyEntities = 64;
  constexpr Millis kRelightInterval{50};
  if (lights_ == nullptr) return true;
  if (uniform_) return false;
  if (!setting.moving) return moved_;
  if (contents_.all().size() + contents_.ghosts().size() > kManyEntities)
    return setting.now - made_at_ >= kRelightInterval;
  return moved_ || setting.now != made_at_;
}

void PlaceLighting::Update(const Setting& setting) {
  if (!IsOutOfDate(setting)) return;
  Lighting ambient;
  for (const EncodedStimulus& stimulus : setting.ambient)
    ambient.Add(stimulus.shine, stimulus.paint);

  std::vector<LightSource> sources;
  enclosed_.clear();
  const auto add = [&](const Entity& source, double intensity, uint8_t paint, double range) {
    if (!ambient.Shows(intensity)) return;
    const double gain = LightThroughHolders(source, nullptr);
    if (gain != 1) enclosed_.push_back({source.handle, intensity, paint});
    sources.push_back({source.LineEndAt(setting.now), intensity * gain, paint, range});
  };
  for (const auto& [visit, entity] : lamps_) {
    const v1::Lamp& lamp = entity->kind->lamp();
    add(*entity, lamp.intensity(), PaintOf(lamp.colour()), lamp.range());
  }
  setting.images.ForEachStimulus([&](const Entity& relay_end, const EncodedStimulus& stimulus) {
    add(relay_end, stimulus.shine, stimulus.paint, 0);
  });

  const bool uniform = sources.empty();
  changed_ = changed_ || !uniform || !uniform_ || ambient.Sum() != ambient_;
  uniform_ = uniform;
  ambient_ = ambient.Sum();
  lights_ = std::make_shared<const Lights>(light_, setting.ground, ambient, std::move(sources));
  made_at_ = setting.now;
  moved_ = false;
}

Illumination PlaceLighting::On(const Entity& entity, Time now) const {
  if (uniform_) return ambient_;
  Lighting lighting = lights_->At(entity.LineEndAt(now));
  if (entity.holder == nullptr) return lighting.Sum();
  for (const auto& [handle, intensity, paint] : enclosed_) {
    const Entity* source = contents_.FindEvenGhost(handle);
    if (source != nullptr && &source->outermost() == &entity.outermost())
      lighting.Add(intensity * LightThroughHolders(*source, &entity), paint);
  }
  return lighting.Sum();
}

}  // namespace umwelt
