// What LastingStimuli keeps for each entity.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "actors/rules/stimuli/light.h"
#include "actors/rules/stimuli/snapshot.h"

namespace umwelt {

struct SourceCache {
  // These three are null when stale. `at_hand` is as in StimulusBatch, for an outermost holder.
  std::shared_ptr<const EncodedStimuli> stimuli;
  SourcePtr state;
  std::shared_ptr<const Sources> at_hand;
  // Some of the contents may have a `state`, which points at this one's.
  bool contents_have_state = false;
  bool moving = false;

  // The light and the noise of footsteps that `stimuli` have, and see Appearance::reflectance.
  Illumination light;
  double footsteps = 0;
  double reflectance = 0;

  // The version of the Place's lasting stimuli in which the entity last changed.
  uint64_t changed_in = 0;
  Time moved_at;

  // What it seemed to be on arrival. Then any other look that it has had, and the visit of that.
  const v1::Kind* first_look = nullptr;
  const v1::Kind* other_look = nullptr;
  uint64_t other_visit = 0;

  // The state that the latest snapshot has, its key if it is in a tree, and when it was put there.
  SourcePtr published;
  std::optional<uint64_t> key;
  Time indexed_at;
};

}  // namespace umwelt
