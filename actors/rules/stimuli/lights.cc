#include "actors/rules/stimuli/lights.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace umwelt {
namespace {

double EastOf(const LightSource& lamp) { return lamp.at.spot.x; }

}  // namespace

Lights::Lights(const v1::Medium& light, std::shared_ptr<const Ground> ground,
               const Lighting& ambient, std::vector<LightSource> lamps)
    : light_(light), ground_(std::move(ground)), ambient_(ambient), lamps_(std::move(lamps)) {
  std::erase_if(lamps_, [&](const LightSource& lamp) { return !ambient_.Shows(lamp.intensity); });
  std::ranges::sort(lamps_, {}, EastOf);
  for (LightSource& lamp : lamps_) {
    if (lamp.range == 0 && ground_ != nullptr && light.falloff() > 0) {
      // It ends where it would be too faint to see the ground by.
      const double fades = std::pow(lamp.intensity / kLightToSeeBy, 1 / light.falloff());
      lamp.range = kPoolMetres * std::max(fades, 2.0);
    } else if (lamp.range == 0) {
      lamp.range = std::numeric_limits<double>::infinity();
    }
    brightest_ = std::max(brightest_, lamp.intensity);
    longest_range_ = std::max(longest_range_, lamp.range);
  }
}

double Lights::NearOf(const LightSource& lamp) const {
  return std::min(
      {light_.near(), ground_ != nullptr ? kPoolMetres : light_.near(), lamp.range / 2});
}

double Lights::Share(double near, double metres) const {
  return metres <= near ? 1 : std::pow(near / metres, light_.falloff());
}

bool Lights::IsEvenWithin(double metres) const {
  return std::ranges::all_of(lamps_, [&](const LightSource& lamp) {
    return ground_ == nullptr && metres <= NearOf(lamp);
  });
}

void Lights::Add(const LightSource& lamp, const LineEnd& spot, Lighting& lighting) const {
  const double metres = Distance(lamp.at.spot, spot.spot);
  if (metres > lamp.range) return;
  const double intensity = lamp.intensity * Share(NearOf(lamp), metres);
  if (!lighting.Shows(intensity)) return;
  const double walls = ground_ != nullptr ? ground_->Trace(lamp.at, spot, light_).gain : 1;
  lighting.Add(intensity * walls, lamp.paint);
}

// Works outward to the east and west, until no lamp that is farther off could show.
Lighting Lights::At(const LineEnd& spot) const {
  Lighting lighting = ambient_;
  auto east = std::ranges::lower_bound(lamps_, spot.spot.x, {}, EastOf);
  for (auto west = east; west != lamps_.begin() || east != lamps_.end();) {
    const bool eastward =
        west == lamps_.begin() ||
        (east != lamps_.end() && EastOf(*east) - spot.spot.x < spot.spot.x - EastOf(west[-1]));
    const LightSource& lamp = eastward ? *east++ : *--west;
    const double metres = std::abs(EastOf(lamp) - spot.spot.x);
    if (metres > longest_range_ || !lighting.Shows(brightest_ * Share(light_.near(), metres)))
      break;
    Add(lamp, spot, lighting);
  }
  return lighting;
}

}  // namespace umwelt
