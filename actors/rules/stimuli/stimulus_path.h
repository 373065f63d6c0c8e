// What a stimulus loses on its way within a Place: to distance, to the walls of containers, and to
// the cells of the ground.
#pragma once

#include <cmath>
#include <optional>
#include <string_view>

#include "actors/rules/ground/ground.h"
#include "actors/rules/stimuli/perception_state.h"

namespace umwelt {

// The share of a stimulus that is left after a distance.
inline double Falloff(const v1::Medium& medium, double metres) {
  if (metres <= medium.near() || medium.contact()) return 1;
  const double ratio = medium.near() / metres;
  return medium.falloff() == 2 ? ratio * ratio : std::pow(ratio, medium.falloff());
}

// The most that two things are apart, until either of them changes its motion.
double FarthestApart(const Motion& a, const Motion& b);

// Null if `gains` has none for this medium.
const v1::Gain* FindGain(const google::protobuf::RepeatedPtrField<v1::Gain>& gains,
                         std::string_view medium);

// A holder's wall is a relay, with a gain for each medium. It is computed inline, and not by an
// actor, because a lid must hide things at the moment that it shuts.
double WallGain(const v1::Kind& holder, bool shut, bool displayed, std::string_view medium);
// The share of a source's stimulus that gets out of all its holders.
double GainOutward(const PerceptionState& source, std::string_view medium);

bool IsWithin(const PerceptionState& inner, Handle outer);

struct StimulusPath {
  // The source's end and the receiver's. They are the same for what comes from all around.
  LineEnd from, to;
  double metres = 0;
  double falloff = 1;
  double walls = 1;
  // The outermost closed container on the way, if there is one.
  const PerceptionState* barrier = nullptr;
  // The cell that took the most, if any took anything.
  std::optional<Cell> obstacle;

  double gain() const { return falloff * walls; }
  // Multiplies in the cells on the way. See Ground::Trace for `least`.
  void Cross(const Ground& ground, const v1::Medium& medium, double least = 0);
};

// A null `origin` is all around. With a null `ground`, no cell counts.
StimulusPath TracePath(const PerceptionState* origin, const PerceptionState& receiver,
                       const v1::Medium& medium, Time when, const Ground* ground);

}  // namespace umwelt
