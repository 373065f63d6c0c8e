// The cells of one Place that a player has been sent.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "actors/rules/core/limits.h"
#include "actors/rules/ground/ground.h"

namespace umwelt {

class KnownGround {
 public:
  static constexpr int kChunkSide = 32;
  // Beyond this, the chunk that is farthest from the new one is forgotten.
  static constexpr size_t kMaxChunks = 64;

  std::optional<TerrainId> At(Cell cell) const {
    if (const ChunkKey key = KeyOf(cell); key != cached_key_) Fetch(key);
    if (cached_ == nullptr || (*cached_)[WithinChunk(cell)] == kUnknown) return std::nullopt;
    return (*cached_)[WithinChunk(cell)];
  }
  void Set(Cell cell, TerrainId terrain);
  // The player has cells that this never had.
  void NoteForgotten() { has_forgotten_ = true; }
  bool has_forgotten() const { return has_forgotten_; }

 private:
  static constexpr TerrainId kUnknown = kMaxTerrains;

  using ChunkKey = std::pair<int, int>;
  using Chunk = std::array<TerrainId, size_t{kChunkSide} * kChunkSide>;

  static ChunkKey KeyOf(Cell cell) { return {cell.column / kChunkSide, cell.row / kChunkSide}; }
  static size_t WithinChunk(Cell cell) {
    return ((cell.row % size_t{kChunkSide}) * kChunkSide) + (cell.column % size_t{kChunkSide});
  }
  void Fetch(ChunkKey key) const;
  void ForgetFarthestFrom(ChunkKey key);

  absl::flat_hash_map<ChunkKey, std::unique_ptr<Chunk>> chunks_;
  // Cells are asked for in rows, so most are in the same chunk as the last. Null if it is unknown.
  mutable Chunk* cached_ = nullptr;
  mutable ChunkKey cached_key_;
  bool has_forgotten_ = false;
};

}  // namespace umwelt
