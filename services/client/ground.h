// The cells of a Place that the character has made out.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "position.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt {

// Row 0 is in the north, and column 0 in the west.
class ClientGround {
 public:
  using Terrain = v1::GroundPatch::Terrain;

  void Apply(const v1::GroundPatch& patch);

  // The side of a cell in metres, or zero if no ground is known.
  double cell() const { return cell_; }
  // The north-west corner of the grid.
  ScenePosition corner() const { return corner_; }

  // Null for a cell that is not known.
  const Terrain* TerrainOf(int64_t row, int64_t column) const;
  const Terrain* TerrainAt(double x, double y) const;

 private:
  double cell_ = 0;
  ScenePosition corner_;
  std::map<uint32_t, Terrain> terrains_;
  std::map<int64_t, std::vector<std::optional<uint32_t>>> rows_;
};

}  // namespace umwelt
