#include "services/content/tiled/source/tiled_map.h"

#include <iterator>
#include <utility>

namespace umwelt::tiled {
namespace {

// The high bits of a gid. The fourth turns the tiles of hexagonal maps.
constexpr uint32_t kFlipsAcross = 1U << 31;
constexpr uint32_t kFlipsDown = 1U << 30;
constexpr uint32_t kFlipsDiagonally = 1U << 29;
constexpr uint32_t kGidNumber = (1U << 28) - 1;

}  // namespace

PlacedTile::PlacedTile(const Tilesets& tilesets, uint32_t gid) : gid_(gid) {
  static const Tileset kNoTileset;
  tileset_ = &kNoTileset;
  definition_ = &kNoTileset.plain;
  const auto next = tilesets.upper_bound(gid & kGidNumber);
  if (next == tilesets.begin()) return;
  const auto [first_gid, tileset] = *std::prev(next);
  const auto found = tileset->tiles.find((gid & kGidNumber) - first_gid);
  tileset_ = tileset;
  definition_ = found == tileset->tiles.end() ? &tileset->plain : &found->second;
}

Vec PlacedTile::size() const {
  const Vec size = definition_->size;
  return (gid_ & kFlipsDiagonally) != 0 ? Vec{size.y, size.x} : size;
}

std::vector<TileShape> PlacedTile::ShapesWithin(Vec corner) const {
  const Vec own = size();
  std::vector<TileShape> shapes = definition_->shapes;
  for (TileShape& shape : shapes) {
    for (Vec& point : shape.figure.points) {
      if ((gid_ & kFlipsDiagonally) != 0) std::swap(point.x, point.y);
      if ((gid_ & kFlipsAcross) != 0) point.x = own.x - point.x;
      if ((gid_ & kFlipsDown) != 0) point.y = own.y - point.y;
    }
    shape.figure.Scale({corner.x / own.x, corner.y / own.y});
  }
  return shapes;
}

Figure TiledMap::InCells(Figure figure) const {
  for (Vec& point : figure.points) {
    point = {(point.x / tile_size.x) - cells.first.column,
             (point.y / tile_size.y) - cells.first.row};
  }
  return figure;
}

}  // namespace umwelt::tiled
