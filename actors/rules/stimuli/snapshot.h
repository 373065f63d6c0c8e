// Every lasting stimulus in a Place at one moment.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "actors/rules/ground/ground.h"
#include "actors/rules/stimuli/lights.h"
#include "actors/rules/stimuli/source_tree.h"

namespace umwelt {

struct SourceByHandle {
  uint64_t key;
  SourcePtr source;
};

using Sources = std::vector<SourcePtr>;

// An entity finds what has begun, changed or ended by comparing its scene with the newest snapshot,
// so it may miss any number of them. A snapshot shares all that is unchanged with the one before.
struct StimulusSnapshot {
  const v1::Place* place = nullptr;
  // Null if the Place has none.
  std::shared_ptr<const Ground> ground;
  std::shared_ptr<const Lights> lights;
  // The stimuli of the Place itself.
  std::shared_ptr<const EncodedStimuli> ambient;

  // Every entity.
  SharedTrie<SourceByHandle> sources;
  // Those that stand in the Place, or give off something through their holders. Creatures, or what
  // seem to be, are apart from other things, so that no heap distracts anybody from a creature.
  SourceTree creatures, things;
  // These two are in no tree. Each is sorted by `visit`.
  std::shared_ptr<const Sources> doors;
  std::shared_ptr<const Sources> images;

  // The latest `visit`.
  uint64_t visits = 0;
  // Seeds the errors in positions, which all observers share. No client can work it out.
  uint64_t secret = 0;

  // Null if there is no such entity.
  const SourcePtr* Find(Handle handle) const {
    const SourceByHandle* found = sources.Find(Raw(handle));
    return found != nullptr ? &found->source : nullptr;
  }
  std::array<const SourceTree*, 2> trees() const { return {&creatures, &things}; }
};

}  // namespace umwelt
