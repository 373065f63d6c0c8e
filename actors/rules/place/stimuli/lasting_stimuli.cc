#include "actors/rules/place/stimuli/lasting_stimuli.h"

#include <algorithm>
#include <utility>

#include "actors/rules/stimuli/stimulus_path.h"
#include "actors/rules/core/random.h"

namespace umwelt {
namespace {

std::vector<const v1::Kind*> WornBy(const Entity& entity) {
  std::vector<const v1::Kind*> worn;
  if (!entity.kind->creature()) return worn;
  for (const Entity* held : entity.potent_contents) {
    if (held->state.holding() == v1::HOLDING_WORN) worn.push_back(held->kind);
  }
  return worn;
}

void ForgetShown(Entity& entity) {
  entity.shown = nullptr;
  if (!std::exchange(entity.contents_shown, false)) return;
  for (Entity* held : entity.contents) ForgetShown(*held);
}

// How much of the light from `source` falls on `lit`.
double Shed(const Entity& source, const Entity& lit, const v1::Medium& light, Time now) {
  double gain = Falloff(light, Distance(source.motion().At(now), lit.motion().At(now)));
  for (const Entity* held = &source; held->holder != nullptr; held = held->holder) {
    if (lit.IsWithin(*held->holder) && !held->holder->kind->creature()) break;
    gain *= WallGain(*held->holder->kind, held->holder->shut(), IsDisplayed(*held), kLight);
  }
  return gain;
}

const std::shared_ptr<const Columns>& NoColumns() {
  static const auto kNone = std::make_shared<const Columns>();
  return kNone;
}

void ListGlare(Panorama& panorama) {
  for (const SourcePtr& source : panorama.sources) {
    for (const Column& column : *source->columns) {
      const double intensity = column.intensity;
      const bool outshone = std::ranges::any_of(*panorama.ambient, [&](const Column& ambient) {
        return ambient.medium == column.medium && ambient.intensity >= intensity;
      });
      if (intensity > 1 && !outshone) panorama.glare.emplace_back(source.get(), &column);
    }
  }
}

}  // namespace

// A light or a relay is no use in a pocket, so whoever carries one holds it out.
bool IsDisplayed(const Entity& entity) {
  return entity.state.holding() != v1::HOLDING_CARRIED || !entity.kind->relays().empty() ||
         GlowOf(*entity.kind, entity.state) > 0;
}

Scenery::Scenery(const World& world, const v1::Place& place, Containment& contents, const Time& now)
    : world_(world), place_(place), light_(world.medium(kLight)), contents_(contents), now_(now) {}

void Scenery::Changed() {
  panorama_ = nullptr;
  ++version_;
}

void Scenery::Moved(Entity& entity) {
  for (Entity* moved : TreeOf(entity)) {
    moved->shown = nullptr;
    if (moved->kind->has_lamp()) NoteLamp(*moved);
  }
  Changed();
}

void Scenery::Altered(Entity& entity) {
  entity.columns = nullptr;
  ForgetShown(entity);
  NoteLamp(entity);
  Changed();
}

void Scenery::NoteLamp(const Entity& entity) {
  if (GlowOf(*entity.kind, entity.state) > 0) {
    lamps_.insert(entity.handle);
  } else {
    lamps_.erase(entity.handle);
  }
}

void Scenery::SetAmbient(const std::vector<v1::Signal>& signals) {
  Columns columns;
  for (const v1::Signal& signal : signals) {
    // The builder may have removed the medium since the signal was stored.
    const v1::Medium* medium = world_.FindMedium(signal.medium());
    if (medium != nullptr) columns.emplace_back(*medium, StimulusOf(signal));
  }
  if (columns == *ambient_) return;
  made_ += columns.size();
  ambient_ = std::make_shared<const Columns>(std::move(columns));
  Changed();
}

void Scenery::SetImages(const Entity& outlet, EntityId from, const v1::Lasting& lasting) {
  std::vector<Handle> order;
  std::map<Handle, Columns> by_original;
  for (v1::Stimulus stimulus : lasting.stimuli()) {
    const Handle original{stimulus.source().handle()};
    if (!by_original.contains(original)) order.push_back(original);
    stimulus.add_via(Raw(outlet.id));
    by_original[original].emplace_back(world_.medium(stimulus.medium()), stimulus);
  }
  bool changed =
      std::erase_if(images_, [&](const auto& entry) {
        const auto& [through, sender, original] = entry.first;
        return through == outlet.handle && sender == from && !by_original.contains(original);
      }) > 0;
  for (const Handle original : order) {
    const ImageKey key{outlet.handle, from, original};
    if (images_.size() >= kMaxImages && !images_.contains(key)) continue;
    Image& image = images_[key];
    Columns& columns = by_original[original];
    if (image.columns != nullptr && *image.columns == columns) continue;
    if (image.visit == 0) image.visit = contents_.NextVisit();
    made_ += columns.size();
    image.columns = std::make_shared<const Columns>(std::move(columns));
    image.shown = nullptr;
    changed = true;
  }
  if (changed) Changed();
}

Illumination Scenery::LightOn(const Entity& entity) const {
  Lighting light;
  for (const Column& column : *ambient_) {
    light.Add(column.shine, column.paint);
  }
  for (const Handle handle : lamps_) {
    const Entity* lamp = contents_.Find(handle);
    const double glow = lamp != nullptr ? GlowOf(*lamp->kind, lamp->state) : 0;
    if (glow > 0)
      light.Add(glow * Shed(*lamp, entity, light_, now_), PaintOf(lamp->kind->lamp().colour()));
  }
  for (const auto& [key, image] : images_) {
    const Entity* outlet = contents_.Find(std::get<0>(key));
    for (const Column& column : *image.columns) {
      if (outlet == nullptr || column.shine == 0) continue;
      light.Add(column.shine * Shed(*outlet, entity, light_, now_), column.paint);
    }
  }
  return light.Sum();
}

bool Scenery::IsOutdated(const v1::Stimulus& relayed) const {
  return IsOutdated(EntityId{relayed.emitter()}, Handle{relayed.source().handle()});
}

bool Scenery::IsOutdated(EntityId emitter, Handle original) const {
  const Entity* here = contents_.Find(emitter);
  return here != nullptr && here->handle != original;
}

Description Scenery::Describe(const Entity& entity) const {
  return {world_,
          {entity.id, entity.handle, *entity.kind, entity.state, WornBy(entity), LightOn(entity)}};
}

const SourcePtr& Scenery::StateOf(Entity& entity) {
  if (entity.columns == nullptr) {
    entity.light = LightOn(entity);
    // An exit that is hidden or has no door is a relay and nothing else.
    const bool opening =
        entity.exit != nullptr && (entity.exit->hidden() || entity.exit->door().empty());
    entity.columns =
        opening ? NoColumns() : std::make_shared<const Columns>(Describe(entity).Lasting());
    made_ += entity.columns->size();
  }
  if (entity.shown == nullptr) {
    if (entity.holder != nullptr) entity.holder->contents_shown = true;
    std::vector<const v1::Kind*> worn = WornBy(entity);
    const v1::Kind& seeming =
        Description::Seeming(world_, {entity.id, entity.handle, *entity.kind, entity.state, worn});
    entity.shown = std::make_shared<const PerceptionState>(
        PerceptionState{.visit = entity.visit,
                        .handle = entity.handle,
                        .id = entity.id,
                        .kind = entity.kind,
                        .name = entity.state.name(),
                        .seeming = &seeming,
                        .columns = entity.columns,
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
  return entity.shown;
}

const std::shared_ptr<const Panorama>& Scenery::panorama() {
  if (panorama_ != nullptr) return panorama_;
  std::erase_if(lamps_, [&](Handle lamp) { return contents_.Find(lamp) == nullptr; });
  for (auto& [visit, entity] : contents_.all()) {
    if (entity.columns == nullptr || entity.light == LightOn(entity)) continue;
    entity.columns = nullptr;
    for (Entity* held : TreeOf(entity)) held->shown = nullptr;
  }
  auto panorama = std::make_shared<Panorama>(Panorama{.place = &place_, .ambient = ambient_});
  panorama->sources.reserve(contents_.all().size());
  for (auto& [visit, entity] : contents_.all()) panorama->sources.push_back(StateOf(entity));
  AddImages(*panorama);
  ListGlare(*panorama);
  panorama->Index();
  return panorama_ = std::move(panorama);
}

void Scenery::AddImages(Panorama& panorama) {
  std::erase_if(images_, [&](const auto& entry) {
    return contents_.Find(std::get<0>(entry.first)) == nullptr;
  });
  for (auto& [key, image] : images_) {
    if (IsOutdated(image.columns->front().emitter, std::get<2>(key))) continue;
    const SourcePtr& outlet = StateOf(*contents_.Find(std::get<0>(key)));
    if (image.shown == nullptr || image.shown->outlet != outlet) {
      image.shown = std::make_shared<const PerceptionState>(
          PerceptionState{.visit = image.visit,
                          .handle = contents_.HandleOf(image.visit),
                          .columns = image.columns,
                          .motion = outlet->motion,
                          .outlet = outlet,
                          .original = std::get<2>(key)});
    }
    panorama.sources.push_back(image.shown);
    panorama.has_images = true;
  }
  if (panorama.has_images) std::ranges::sort(panorama.sources, {}, &PerceptionState::visit);
}

}  // namespace umwelt
