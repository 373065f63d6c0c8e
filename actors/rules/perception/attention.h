// Which lasting stimuli an observer notices unasked.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "actors/rules/perception/attribute_reader.h"
#include "actors/rules/perception/sense_model.h"
#include "actors/rules/perception/sensory_memory.h"

namespace umwelt {

// A stimulus is noticed when it rises above the threshold or changes, and then stays in sensory
// memory for a while. After that it has faded: it is still there, and in the scene, but is not
// noticed again until it changes or is sought.
class Attention {
 public:
  struct Context {
    const SenseModel& sense_model;
    const AttributeReader& reader;
    SensoryMemory& memory;
    std::vector<Sensation>& noticed;
    Time now;
  };

  // Re-evaluates one source. A null `source` is the Place. `thing` is the source as perceived.
  void Update(const PerceptionState* source, const EncodedStimuli& stimuli, const ThingPtr& thing,
              const Context& context);
  // For a source that is no longer perceived.
  void Drop(const PerceptionState& source, const Context& context);
  void Clear() { salient_.clear(); }

 private:
  // Keyed by source and stimulus id.
  std::map<std::pair<Handle, uint64_t>, SensationPtr> salient_;
};

// Whether a thing's stimulus is reported apart from the thing: its smell is, its shape is not.
inline bool IsSensation(const v1::Medium& medium) {
  return !medium.contact() && !IsVisual(medium.key());
}

}  // namespace umwelt
