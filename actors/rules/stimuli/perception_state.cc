#include "actors/rules/stimuli/perception_state.h"

#include <algorithm>

#include "actors/rules/stimuli/light.h"
#include "actors/rules/stimuli/media.h"
#include "actors/rules/stimuli/revealed.h"

namespace umwelt {
namespace {

bool CanBeMistaken(const World& world, const v1::Property& property) {
  const v1::Kind* kind =
      property.name() == kKindAttribute ? world.FindKind(property.text()) : nullptr;
  return (kind != nullptr && !kind->mistaken_for().empty()) ||
         std::ranges::count(world.content().confusions(), property.name(),
                            &v1::Confusion::property) > 0;
}

}  // namespace

EncodedStimulus::EncodedStimulus(const World& world, const v1::Stimulus& stimulus)
    : medium(&world.medium(stimulus.medium())),
      id(stimulus.id()),
      intensity(stimulus.intensity()),
      shine(stimulus.shine()),
      emitter(EntityId{stimulus.emitter()}),
      paint(PaintOf(stimulus.colour())),
      has_source(stimulus.has_source()),
      visual(IsVisual(stimulus.medium())),
      encoded_(stimulus.SerializeAsString()) {
  for (const v1::Attribute& attribute : stimulus.source().attributes()) {
    if (IsRevealed(attribute)) continue;
    const v1::Property& property = attribute.property();
    if (property.name() == kIdentityAttribute) identity = EntityId{std::stoull(property.text())};
    if (std::ranges::count(attribute_intensities, attribute.intensity()) == 0)
      attribute_intensities.push_back(attribute.intensity());
    if (property.has_number()) {
      guessed_below = std::max(guessed_below, 1 / attribute.intensity());
    } else if (CanBeMistaken(world, property)) {
      misread_below = std::max(misread_below, kFarBelow / attribute.intensity());
    }
  }
  misread_below = std::max(misread_below, guessed_below);
}

v1::Stimulus EncodedStimulus::Decode() const {
  v1::Stimulus stimulus;
  stimulus.ParseFromString(encoded_);
  stimulus.set_intensity(intensity);
  return stimulus;
}

}  // namespace umwelt
