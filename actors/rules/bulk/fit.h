// Whether a thing may go where it is sent, and if not, which limit stops it.
#pragma once

#include <optional>

#include "actors/rules/bulk/body.h"

namespace umwelt::bulk {

enum class Limit {
  // It would be inside itself.
  kItself,
  // Things would be nested too deep.
  kNesting,
  // No entrance is open.
  kShut,
  // It is a fluid, and would leak.
  kTightness,
  // It is a fluid, and another is there.
  kMixing,
  kCapacity,
  kWeight,
  kDepth,
  kEntrance,
  // A snug container would not grip it.
  kLoose,
  // It is the packing without which a snug container would not grip something else.
  kWedged,
  // It is a seat, and somebody is on it.
  kOccupied,
};

struct FitFailure {
  Limit limit;
  // Whose limit it is: the destination's, or that of something on the way there.
  const Body* at;
};

// Each check costs a step for each holder above either end, whatever any of them holds. A limit
// that is exceeded already stops only what would add to the excess.

// A body that has no holder is being made on the spot, so no lid is in its way.
std::optional<FitFailure> CheckFit(const Body& thing, const Body& into);
// For a part of a fluid, or for what is still elsewhere. `from` may be null.
std::optional<FitFailure> CheckFit(const Size& size, const Body* from, const Body& into);

// Whether it can be got out of all that holds it, as for pushing it out of the Place.
std::optional<FitFailure> CheckRemoval(const Body& thing);

// How much of a fluid, up to `most`, fits.
Millilitres MostThatFits(const Body& fluid, Millilitres most, const Body& into);

// An exit tests only the frontal area of the traveller and of each thing that it carries.
bool PassesExit(const Size& traveller, double area);

// Whether something sticks out of a container, so that its lid cannot close.
bool Protrudes(const Body& container);

}  // namespace umwelt::bulk
