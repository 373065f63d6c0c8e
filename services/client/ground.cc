#include "services/client/ground.h"

#include <algorithm>
#include <cmath>

namespace umwelt {

void ClientGround::Apply(const v1::GroundPatch& patch) {
  if (patch.cell() != 0) {
    cell_ = patch.cell();
    corner_ = ScenePosition::Of(patch.corner());
  }
  for (const Terrain& terrain : patch.terrains()) terrains_[terrain.number()] = terrain;
  for (const v1::GroundPatch::Run& run : patch.runs()) {
    auto& cells = rows_[run.row()];
    cells.resize(std::max(cells.size(), size_t{run.column()} + run.count()));
    std::fill_n(cells.begin() + run.column(), run.count(), run.terrain());
  }
}

const ClientGround::Terrain* ClientGround::TerrainOf(int64_t row, int64_t column) const {
  const auto cells = rows_.find(row);
  if (cells == rows_.end() || column < 0 || column >= std::ssize(cells->second)) return nullptr;
  const std::optional<uint32_t> number = cells->second[column];
  const auto terrain = number ? terrains_.find(*number) : terrains_.end();
  return terrain == terrains_.end() ? nullptr : &terrain->second;
}

const ClientGround::Terrain* ClientGround::TerrainAt(double x, double y) const {
  if (cell_ == 0) return nullptr;
  return TerrainOf(std::llround(std::floor((corner_.y - y) / cell_)),
                   std::llround(std::floor((x - corner_.x) / cell_)));
}

}  // namespace umwelt
