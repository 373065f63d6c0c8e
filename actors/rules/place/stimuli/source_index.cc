#include "actors/rules/place/stimuli/source_index.h"

#include "actors/rules/stimuli/stimulus_path.h"

namespace umwelt {

void SourceIndex::Put(Entity& entity, Time now) {
  SourceCache& cache = entity.cache;
  if (cache.published != nullptr && &TreeOf(*cache.published) != &TreeOf(*cache.state))
    EraseFromTree(cache);
  cache.published = cache.state;
  sources_.Put({Raw(entity.handle), cache.published});
  if (entity.exit == nullptr) PutInTree(entity, now);
}

void SourceIndex::PutInTree(Entity& entity, Time now) {
  // A walk this short is indexed whole.
  constexpr double kShortWalkMetres = 10;
  SourceCache& cache = entity.cache;
  const PerceptionState& source = *cache.published;
  SourceTree& tree = TreeOf(source);

  IndexedSource entry;
  for (const EncodedStimulus& stimulus : *source.stimuli) {
    if (stimulus.medium->contact()) continue;
    entry.peaks.Add(PeakIntensities::SlotOf(world_, *stimulus.medium),
                    stimulus.intensity * GainOutward(source, stimulus.medium->key()));
  }
  if (source.holder != nullptr && entry.peaks.empty()) return EraseFromTree(cache);

  const Vec spot = source.motion.At(now);
  const bool whole =
      source.motion.end <= now + kStretch || Distance(spot, source.motion.to) <= kShortWalkMetres;
  entry.box.Add(spot);
  entry.box.Add(whole ? source.motion.to : source.motion.At(now + kStretch));
  entry.moving = !source.motion.resting();
  entry.key = SpatialKey(place_, spot, entity.visit);
  entry.version = tree.version();
  entry.handle = entity.handle;
  entry.source = cache.published;
  if (cache.key != entry.key) EraseFromTree(cache);
  cache.key = entry.key;
  tree.Put(std::move(entry));
  cache.indexed_at = now;
  if (!whole) walkers_.emplace_back(now + kStretch, entity.handle);
}

void SourceIndex::EraseFromTree(SourceCache& cache) {
  if (const auto key = std::exchange(cache.key, std::nullopt)) TreeOf(*cache.published).Erase(*key);
}

void SourceIndex::Erase(Entity& entity) {
  if (entity.cache.published == nullptr) return;
  EraseFromTree(entity.cache);
  sources_.Erase(Raw(entity.handle));
  entity.cache.published = nullptr;
}

void SourceIndex::PutWalkersDue(Time now) {
  for (; HasWalkersDue(now); walkers_.pop_front()) {
    const auto [due, handle] = walkers_.front();
    Entity* walker = contents_.FindEvenGhost(handle);
    if (walker != nullptr && walker->cache.indexed_at + kStretch == due) PutInTree(*walker, now);
  }
}

void SourceIndex::ForEachNear(Vec spot, double metres, absl::FunctionRef<void(Handle)> visit) {
  for (SourceTree* tree : {&creatures_, &things_}) {
    Search(
        tree->Share(), {.centre = spot},
        [&](const PeakIntensities& /*peaks*/, double nearest) { return metres - nearest; },
        [&](const IndexedSource& entry) {
          visit(entry.handle);
          return true;
        });
  }
}

void SourceIndex::ShareWith(StimulusSnapshot& snapshot) {
  snapshot.sources = sources_.Share();
  snapshot.creatures = creatures_.Share();
  snapshot.things = things_.Share();
}

}  // namespace umwelt
