#include "actors/rules/place/travel/foresight.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "actors/rules/core/find.h"
#include "actors/rules/perception/sense_model.h"
#include "actors/rules/place/context/spots.h"
#include "actors/rules/stimuli/media.h"
#include "actors/rules/stimuli/stimulus_path.h"

namespace umwelt {
namespace {

// The Place has the disposition that the entity last saved, which it does at each change.
bool HasClosed(const Entity& entity, const v1::Sense& sense) {
  v1::InnerState inner;
  return !inner.ParseFromString(entity.state.inner()) ||
         std::ranges::count(inner.disposition().closed_senses(), sense.name()) > 0;
}

// The share of light that gets through all that it wears.
double LensGainOf(const Entity& entity) {
  double gain = 1;
  for (const Entity* held : entity.influencing_contents) {
    if (held->state.holding() != v1::HOLDING_WORN) continue;
    for (const v1::Gain& lens : held->kind->lens()) {
      if (lens.medium() == kLight && lens.as() == kLight) gain *= lens.gain();
    }
  }
  return gain;
}

bool IsWithinArc(const v1::Sense& sense, double facing, double bearing) {
  return sense.arc() == 0 || std::abs(std::remainder(bearing - facing, 360)) <= sense.arc() / 2;
}

}  // namespace

Vec SpotToward(Vec from, Vec to, double metres) {
  const double whole = Distance(from, to);
  return whole <= metres ? to : from + ((to - from) * (metres / whole));
}

Vec FarthestForeseen(PlaceContext& place, const Entity& walker, Vec from, Vec to, double facing) {
  const Vec felt = SpotToward(from, to, kGropingMetres);
  if (!walker.has_client() || felt == to) return to;
  const v1::Sense* sight = FindBy(walker.kind->senses(), kLight, &v1::Sense::medium);
  if (sight == nullptr || !IsWithinArc(*sight, facing, Bearing(from, to))) return felt;

  const double power = sight->power() * LensGainOf(walker);
  for (const double most : {std::numeric_limits<double>::infinity(), 4.0, 1.5}) {
    const Vec end = SpotToward(from, to, most);
    const double metres = Distance(from, end);
    if (sight->range() > 0 && metres > sight->range()) continue;
    const double reception = power * place.lasting().lights().At({end}).Sum().intensity *
                             Falloff(place.world().medium(kLight), metres);
    if (Reaches(reception * GainBetween(place, {from}, {end}, kLight), kLightToSeeBy))
      return HasClosed(walker, *sight) ? felt : end;
  }
  return felt;
}

}  // namespace umwelt
