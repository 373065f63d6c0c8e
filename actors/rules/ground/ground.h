// A Place's cells, and how much of a stimulus gets through those on a line.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "actors/rules/core/geometry.h"
#include "actors/rules/core/world.h"
#include "actors/rules/ground/cell.h"

namespace umwelt {

// An index into the world's terrains.
using TerrainId = uint8_t;

std::optional<TerrainId> FindTerrain(const World& world, std::string_view key);
// The share of a stimulus that is left after one cell's width of the terrain.
double Passes(const v1::Terrain& terrain, std::string_view medium);

// The cells that a Place with ground runs.
CellBox CellsOf(const v1::Place& place);

// One end of a line over the ground.
struct LineEnd {
  Vec spot;
  // The cells that the thing there blocks, which do not hide that thing itself.
  CellBox footprint;
};

// The Place changes its own Ground, and gives others a copy by Share. Copies have their unchanged
// chunks in common, so a door that opens costs one chunk.
class Ground {
 public:
  // What the cells on a line have done to a stimulus.
  struct Crossing {
    double gain = 1;
    // The cell that took the most, if `gain` is below 1.
    Cell obstacle;
  };

  // The Place must have ground. For one in a landscape, this is all of the landscape.
  Ground(const World& world, const v1::Place& place);
  Ground(const World& world, const v1::Ground& drawn);

  int columns() const { return columns_; }
  int rows() const { return rows_; }
  // In metres.
  double cell_size() const { return cell_size_; }
  // The north-west corner of the first cell.
  Vec corner() const { return {-columns_ * cell_size_ / 2, rows_ * cell_size_ / 2, 0}; }
  // Rises with each Share.
  uint64_t version() const { return version_; }

  bool Contains(Cell cell) const {
    return cell.column >= 0 && cell.column < columns_ && cell.row >= 0 && cell.row < rows_;
  }
  // The nearest cell, for a spot that is outside.
  Cell CellAt(Vec spot) const;
  Vec CentreOf(Cell cell) const;
  // The cells whose centres a rectangle covers, and at least the one under its own centre.
  CellBox CellsUnder(Vec centre, Vec size) const;

  // For these three, the ground must contain the cell.
  TerrainId IdAt(Cell cell) const { return chunks_[ChunkOf(cell)]->cells[WithinChunk(cell)]; }
  const v1::Terrain& TerrainAt(Cell cell) const { return (*terrains_)[IdAt(cell)]; }
  void Set(Cell cell, TerrainId terrain);

  // Nobody can walk in these, whatever their terrain.
  void SetBarred(std::vector<CellBox> barred) { barred_ = std::move(barred); }
  // As in Terrain.speed. Zero outside the ground.
  double SpeedAt(Cell cell) const {
    const auto bars = [cell](const CellBox& box) { return box.Contains(cell); };
    return Contains(cell) && std::ranges::none_of(barred_, bars) ? TerrainAt(cell).speed() : 0;
  }
  // False only if every cell of the box is as it was in the copy with that version.
  bool MayHaveChanged(CellBox box, uint64_t since_version) const;

  // Each cell takes its share for the length of the line within it, and one that passes nothing
  // stops the line if it is entered at all. The exception is a cell that an end is in, so a lamp on
  // a wall shines, and the wall is seen. A line through a corner passes if it could on either side.
  // Once the gain is below `least`, the rest of the line is not looked at.
  Crossing Trace(const LineEnd& from, const LineEnd& to, const v1::Medium& medium,
                 double least = 0) const;

  // A copy that later changes leave alone, and that any thread may read.
  std::shared_ptr<const Ground> Share();

 private:
  static constexpr int kChunkBits = 6;
  static constexpr int kChunkSide = 1 << kChunkBits;

  struct Chunk {
    // The version of the Ground that made it. Only that one may change it.
    uint64_t version = 0;
    std::array<TerrainId, size_t{kChunkSide} * kChunkSide> cells{};
  };
  // For one medium, by terrain.
  struct Gains {
    const v1::Medium* medium;
    std::vector<double> by_terrain;
  };

  size_t ChunkOf(Cell cell) const {
    return ((cell.row >> kChunkBits) * chunk_columns_) + (cell.column >> kChunkBits);
  }
  static size_t WithinChunk(Cell cell) {
    return ((cell.row % size_t{kChunkSide}) * kChunkSide) + (cell.column % size_t{kChunkSide});
  }

  const google::protobuf::RepeatedPtrField<v1::Terrain>* terrains_;
  std::shared_ptr<const std::vector<Gains>> gains_;
  int columns_;
  int rows_;
  int chunk_columns_;
  double cell_size_;
  uint64_t version_ = 1;
  std::vector<std::shared_ptr<Chunk>> chunks_;
  std::vector<CellBox> barred_;
};

}  // namespace umwelt
