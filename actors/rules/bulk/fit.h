// Whether a thing may go where it is sent, and if not, which limit stops it.
#pragma once

#include <optional>

#include "actors/rules/bulk/body.h"

namespace umwelt::bulk {

enum class Limit {
  // The thing would be inside itself.
  kItself,
  // Things would be nested too deep.
  kNesting,
  // No entrance is open.
  kShut,
  // A fluid would leak.
  kTightness,
  // A fluid would mix with another.
  kMixing,
  kCapacity,
  kWeight,
  kDepth,
  kEntrance,
  // A snug container would not grip the thing.
  kLoose,
  // The thing is packing, without which a snug container would not grip something else.
  kWedged,
  // The thing is a seat, and somebody is on it.
  kOccupied,
};

struct FitFailure {
  Limit limit;
  // The body that has the limit: the destination, or something on the way there.
  const Body* at;
};

// Each check costs a step for each holder above either end, whatever any of them holds. A limit
// that is exceeded already stops only what would add to the excess.

// A body with no holder is being created in place, so no lid is in its way.
std::optional<FitFailure> CheckFit(const Body& thing, const Body& into);
// For part of a fluid, or for a thing in another Place. `from` may be null.
std::optional<FitFailure> CheckFit(const Size& size, const Body* from, const Body& into);

// Whether a thing can be taken out of all its holders, as for pushing it out of the Place.
std::optional<FitFailure> CheckRemoval(const Body& thing);

// How much of a fluid, up to `most`, fits.
Millilitres MostThatFits(const Body& fluid, Millilitres most, const Body& into);

// An exit tests only the frontal area of the traveller and of each thing that it carries.
bool PassesExit(const Size& traveller, double area);

// Whether something sticks out of a container, so that its lid cannot close.
bool Protrudes(const Body& container);

}  // namespace umwelt::bulk
