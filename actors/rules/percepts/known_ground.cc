#include "actors/rules/percepts/known_ground.h"

#include <algorithm>
#include <cmath>

namespace umwelt {

void KnownGround::Set(Cell cell, TerrainId terrain) {
  const ChunkKey key = KeyOf(cell);
  if (key != cached_key_) Fetch(key);
  if (cached_ == nullptr) {
    if (chunks_.size() == kMaxChunks) ForgetFarthestFrom(key);
    cached_ = (chunks_[key] = std::make_unique<Chunk>()).get();
    cached_->fill(kUnknown);
  }
  (*cached_)[WithinChunk(cell)] = terrain;
}

void KnownGround::Fetch(ChunkKey key) const {
  const auto found = chunks_.find(key);
  cached_ = found != chunks_.end() ? found->second.get() : nullptr;
  cached_key_ = key;
}

void KnownGround::ForgetFarthestFrom(ChunkKey key) {
  // The key settles a tie, since the order of the map differs from run to run.
  const auto rank = [&](const auto& entry) {
    const ChunkKey other = entry.first;
    return std::pair(std::hypot(other.first - key.first, other.second - key.second), other);
  };
  chunks_.erase(std::ranges::max_element(chunks_, {}, rank));
  has_forgotten_ = true;
}

}  // namespace umwelt
