// A Tiled map, with its templates, groups and offsets applied. Lengths are in pixels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "services/content/tiled/source/figure.h"
#include "services/content/tiled/source/label.h"

namespace umwelt::tiled {

// What is drawn in Tiled's collision editor, from the top left of the tile's image.
struct TileShape {
  Label label;
  Figure figure;
};

struct TileDefinition {
  Label label;
  // Never below a pixel.
  Vec size{1, 1};
  std::vector<TileShape> shapes;
  // What a copy of all this costs, for a StepBudget.
  int64_t steps = 0;
};

struct Tileset {
  // If its file could not be opened: the name that it was given, and why.
  std::string file;
  std::optional<v1::Problem> missing;
  // How far its tiles are drawn from their cells.
  Vec offset;
  // The point of a tile object that its position gives, as shares of its size.
  Vec anchor{0, 1};
  // Its tiles are drawn at the size of a cell.
  bool fits_grid = false;
  // By id. Any other is `plain`.
  std::map<uint32_t, TileDefinition> tiles;
  TileDefinition plain;
};

// By the gid of their first tiles.
using Tilesets = std::map<uint32_t, const Tileset*>;

// What a gid stands for: a tile, and how it is flipped.
class PlacedTile {
 public:
  PlacedTile(const Tilesets& tilesets, uint32_t gid);

  const Tileset& tileset() const { return *tileset_; }
  const TileDefinition& definition() const { return *definition_; }
  // As it is drawn, unless it is stretched.
  Vec size() const;
  // Its shapes, flipped as it is, when it is drawn from zero to `corner`.
  std::vector<TileShape> ShapesWithin(Vec corner) const;

 private:
  uint32_t gid_;
  const Tileset* tileset_;
  const TileDefinition* definition_;
};

struct DrawnObject {
  // With what it inherits from its template and its tile.
  Label label;
  std::string id;
  Figure figure;
  // It is a rectangle that lacks a width or a height.
  bool sizeless = false;
  // If it shows a tile: that tile's set, and its shapes as they lie on the map.
  const Tileset* tileset = nullptr;
  std::vector<TileShape> shapes;
};

struct TileChunk {
  CellBox box;
  // Row by row. Zero is no tile.
  std::vector<uint32_t> gids;
};

struct MapLayer {
  enum class Sort { kTiles, kObjects, kImage, kGroup };

  Sort sort = Sort::kTiles;
  Label label;
  // The index of the group that it is in.
  std::optional<size_t> group;
  // With that of its groups. Objects have been moved by it already.
  Vec offset;
  std::vector<TileChunk> chunks;
  std::vector<DrawnObject> objects;
};

struct TiledMap {
  Label label;
  Vec tile_size;
  // An infinite map has those of its chunks, which may be negative.
  CellBox cells;
  Tilesets tilesets;
  // From the bottom up. A group comes before its members.
  std::vector<MapLayer> layers;

  int columns() const { return cells.last.column - cells.first.column + 1; }
  int rows() const { return cells.last.row - cells.first.row + 1; }
  // Measured in cells, from the north-west corner of `cells`.
  Figure InCells(Figure figure) const;
};

}  // namespace umwelt::tiled
