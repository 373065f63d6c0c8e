#include "actors/rules/place/travel/gait.h"

#include <algorithm>
#include <cmath>
#include <string>

namespace umwelt {
namespace {

// Influences multiply without limit, and a stretch takes at least a millisecond.
constexpr double kFastestSpeed = 10000;

// What something is at each of the three named paces.
struct ByPace {
  double sneak, walk, run;

  double At(double pace) const {
    if (pace >= kWalkingPace)
      return std::lerp(walk, run, (pace - kWalkingPace) / (kRunningPace - kWalkingPace));
    return std::lerp(sneak, walk,
                     std::max(pace - kSneakingPace, 0.0) / (kWalkingPace - kSneakingPace));
  }
};

ByPace SpeedsOf(const v1::Paces& paces) {
  return {paces.has_sneak_speed() ? paces.sneak_speed() : 0.5, 1,
          paces.has_run_speed() ? paces.run_speed() : 2};
}

ByPace NoisesOf(const v1::Paces& paces) {
  return {paces.has_sneak_noise() ? paces.sneak_noise() : 0.0005,
          paces.has_walk_noise() ? paces.walk_noise() : 0.002,
          paces.has_run_noise() ? paces.run_noise() : 0.2};
}

}  // namespace

double SpeedOf(const World& world, const Entity& entity, double pace) {
  double speed = entity.speed();
  const auto apply = [&](const std::string& key) {
    // The builder may have removed it since.
    const v1::Influence* influence = world.FindInfluence(key);
    if (influence != nullptr && influence->has_speed())
      speed = std::min(speed * influence->speed(), kFastestSpeed);
  };
  std::ranges::for_each(entity.kind->influences(), apply);
  for (const v1::InfluenceState& applied : entity.state.influences()) apply(applied.key());
  for (const Entity* held : entity.influencing_contents) {
    if (held->state.holding() == v1::HOLDING_WORN)
      std::ranges::for_each(held->kind->confers(), apply);
  }
  return speed * SpeedsOf(world.settings().paces()).At(pace) * std::min(pace / kSneakingPace, 1.0);
}

double FootstepsAt(const PlaceContext& place, const Entity& entity, double pace) {
  if (place.ground() == nullptr && pace <= kWalkingPace) return 0;
  return NoisesOf(place.world().settings().paces()).At(pace) *
         (entity.kind->has_footsteps() ? entity.kind->footsteps() : 1);
}

}  // namespace umwelt
