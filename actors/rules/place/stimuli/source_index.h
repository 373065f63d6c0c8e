// Keeps the indexes of a Place's snapshots in step with its entities.
#pragma once

#include <list>
#include <utility>

#include <absl/functional/function_ref.h>

#include "actors/rules/place/state/containment.h"
#include "actors/rules/stimuli/snapshot.h"

namespace umwelt {

class SourceIndex {
 public:
  SourceIndex(const World& world, const v1::Place& place, const Containment& contents)
      : world_(world), place_(place), contents_(contents) {}

  // Indexes the entity's current state, in place of any earlier one.
  void Put(Entity& entity, Time now);
  void Erase(Entity& entity);

  // A walker is indexed by the stretch just ahead of it, so it must be put again as it goes.
  bool HasWalkersDue(Time now) const { return !walkers_.empty() && walkers_.front().first < now; }
  void PutWalkersDue(Time now);

  // Calls `visit` with each indexed entity that may be within `metres` of a spot.
  void ForEachNear(Vec spot, double metres, absl::FunctionRef<void(Handle)> visit);

  void ShareWith(StimulusSnapshot& snapshot);

 private:
  static constexpr Millis kStretch = std::chrono::seconds(2);

  SourceTree& TreeOf(const PerceptionState& source) {
    return source.SeemsCreature() ? creatures_ : things_;
  }
  void PutInTree(Entity& entity, Time now);
  void EraseFromTree(SourceCache& cache);

  const World& world_;
  const v1::Place& place_;
  const Containment& contents_;
  SharedTrie<SourceByHandle> sources_;
  SourceTree creatures_, things_;
  // The end of each walker's stretch, in order. Some have stopped or left since.
  std::list<std::pair<Time, Handle>> walkers_;
};

}  // namespace umwelt
