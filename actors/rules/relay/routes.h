// What a relay passes on.
#pragma once

#include <vector>

#include "actors/rules/core/world.h"
#include "actors/rules/stimuli/stimuli.h"

namespace umwelt {

// One medium's way through a relay.
struct MediumRoute {
  const v1::Medium* from;
  const v1::Medium* to;
  // A relay with a lid or a door has two gains.
  double open;
  double shut;
  // The route carries lasting stimuli as well as actions.
  bool lasting;
};

// The routes of an entity, or if `exit` is set of that exit of `place`, whose door is of `kind`.
std::vector<MediumRoute> RoutesOf(const World& world, const v1::Place& place, const v1::Kind& kind,
                                  const v1::Exit* exit);

// Converts what another part has sent, if this part converts that medium, so that two telephones on
// one channel need no wire. Any other stimulus is left unchanged.
void ConvertOnArrival(const v1::Kind& part, v1::Stimulus& stimulus);

// The least intensity that a relay gives out. For sound it is high enough that a shout carries two
// Places and speech none.
inline double LeastPassed(const World& world, const v1::Medium& medium) {
  return medium.key() == kSound ? world.settings().relay_floor()
                                : world.settings().perception_floor();
}

inline void Amplify(v1::Stimulus& stimulus, double gain) {
  stimulus.set_intensity(stimulus.intensity() * gain);
  stimulus.set_shine(stimulus.shine() * gain);
}

// The lasting stimuli in one medium as they reach `inlet`, or if that is null the middle of the
// Place. Each comes once, by the fewest relays, and none that has been through the inlet already.
std::vector<v1::Stimulus> LastingAt(const StimulusSnapshot& snapshot, const PerceptionState* inlet,
                                    const Sources* at_hand, const v1::Medium& medium, Time now);

}  // namespace umwelt
