#include "actors/rules/ground/nearby.h"

#include <cmath>
#include <optional>

#include "actors/rules/ground/footing.h"

namespace umwelt {

Vec RandomSpotNear(const v1::Place& place, const Ground* ground, double frontal_area, Vec from,
                   double metres, Random& random) {
  constexpr int kTries = 4;
  // Of the way to an obstacle. Going all the way would line the walls with creatures.
  constexpr double kShareIfStopped = 0.7;
  std::optional<Footing> footing;
  if (ground != nullptr) {
    if (!footing.emplace(*ground, frontal_area).CanStandAt(from)) return from;
    from = footing->Settle(from);
  }
  Vec best = from;
  for (int i = 0; i < kTries; ++i) {
    const Vec heading = Heading(random.Between(0, 360));
    const Vec wanted = from + (heading * (metres * std::sqrt(random.Fraction())));
    const Vec stop = footing ? footing->Slide(from, wanted) : ClampToPlace(place, wanted);
    if (stop == wanted) return wanted;
    const Vec spot = from + ((stop - from) * kShareIfStopped);
    if (Distance(from, spot) > Distance(from, best)) best = spot;
  }
  return best;
}

}  // namespace umwelt
