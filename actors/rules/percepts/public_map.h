// A public map as its builder drew it, in tiles that are encoded once for all players.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "actors/rules/core/frame.h"
#include "actors/rules/core/memo.h"
#include "actors/rules/ground/ground.h"

namespace umwelt {

// Any thread may read it.
class PublicMap {
 public:
  // At worst, a tile takes about 50 kB.
  static constexpr int kTileSide = 64;

  // The same object for all who ask while any of them keeps it.
  static std::shared_ptr<const PublicMap> Of(const World& world, const v1::Place& place);

  PublicMap(const World& world, const v1::Place& place);

  const Ground& drawn() const { return drawn_; }
  // The tiles give each terrain its index in this as its number.
  const std::vector<TerrainId>& terrains() const { return terrains_; }

  size_t tile_count() const { return tiles_.size(); }
  // The more of the columns and the rows that it takes to get to the tile.
  int CellsTo(size_t tile, Cell from) const;
  // It has no time, which would tell when another player had come.
  EncodedPercept Encoded(size_t tile) const;

 private:
  CellBox BoxOf(size_t tile) const;

  const Ground drawn_;
  const int tile_columns_;
  std::vector<TerrainId> terrains_;
  std::vector<Memo<bool, std::string>> tiles_;
};

}  // namespace umwelt
