// What a stimulus loses on its way within a Place: to distance, and to the walls of containers.
#pragma once

#include <string_view>

#include "actors/rules/stimuli/stimuli.h"

namespace umwelt {

// The share of a stimulus that is left after a distance.
double Falloff(const v1::Medium& medium, double metres);

// Null if `gains` has none for this medium.
const v1::Gain* FindGain(const google::protobuf::RepeatedPtrField<v1::Gain>& gains,
                         std::string_view medium);

// A holder's wall is a relay, with a gain for each medium. It is computed inline, and not by an
// actor, because a lid must hide things at the moment that it shuts.
double WallGain(const v1::Kind& holder, bool shut, bool displayed, std::string_view medium);

bool IsWithin(const PerceptionState& inner, Handle outer);

struct StimulusPath {
  double metres = 0;
  double falloff = 1;
  double walls = 1;
  // The outermost closed container on the way, if there is one.
  const PerceptionState* barrier = nullptr;

  double gain() const { return falloff * walls; }
};

// A null `origin` is all around.
StimulusPath TracePath(const PerceptionState* origin, const PerceptionState& receiver,
                       const v1::Medium& medium, Time when);

}  // namespace umwelt
