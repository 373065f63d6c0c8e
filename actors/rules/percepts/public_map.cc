#include "actors/rules/percepts/public_map.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "actors/rules/core/limits.h"
#include "actors/rules/percepts/ground_encoding.h"
#include "actors/rules/percepts/percept_encoding.h"

namespace umwelt {
namespace {

int TilesFor(int cells) { return (cells + PublicMap::kTileSide - 1) / PublicMap::kTileSide; }

}  // namespace

// Like a Memo, this saves work and changes no outcome. Whoever keeps a map keeps its World too, so
// no other Place can have the same address meanwhile.
std::shared_ptr<const PublicMap> PublicMap::Of(const World& world, const v1::Place& place) {
  static std::mutex mutex;
  static std::map<const v1::Place*, std::weak_ptr<const PublicMap>> in_use;
  const std::scoped_lock lock(mutex);
  if (auto shared = in_use[&place].lock()) return shared;
  std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
  auto made = std::make_shared<const PublicMap>(world, place);
  in_use[&place] = made;
  return made;
}

PublicMap::PublicMap(const World& world, const v1::Place& place)
    : drawn_(world, place),
      tile_columns_(TilesFor(drawn_.columns())),
      tiles_(static_cast<size_t>(tile_columns_) * TilesFor(drawn_.rows())) {
  for (const std::string& key : place.ground().terrains()) {
    if (const std::optional<TerrainId> id = FindTerrain(world, key)) terrains_.push_back(*id);
  }
}

CellBox PublicMap::BoxOf(size_t tile) const {
  const int index = static_cast<int>(tile);
  const Cell first{index % tile_columns_ * kTileSide, index / tile_columns_ * kTileSide};
  return {first,
          {std::min(first.column + kTileSide, drawn_.columns()) - 1,
           std::min(first.row + kTileSide, drawn_.rows()) - 1}};
}

int PublicMap::CellsTo(size_t tile, Cell from) const {
  const auto [first, last] = BoxOf(tile);
  return std::max({first.column - from.column, from.column - last.column, first.row - from.row,
                   from.row - last.row, 0});
}

EncodedPercept PublicMap::Encoded(size_t tile) const {
  return tiles_[tile].Get(true, [&] {
    std::array<uint32_t, kMaxTerrains> numbers{};
    for (size_t i = 0; i < terrains_.size(); ++i) numbers[terrains_[i]] = static_cast<uint32_t>(i);
    v1::Percept percept;
    v1::GroundPatch& patch = *percept.mutable_ground();
    const auto [first, last] = BoxOf(tile);
    for (Cell cell = first; cell.row <= last.row; ++cell.row) {
      for (cell.column = first.column; cell.column <= last.column; ++cell.column)
        AppendCell(cell, numbers[drawn_.IdAt(cell)], patch);
    }
    return SerializePercept(std::move(percept));
  });
}

}  // namespace umwelt
