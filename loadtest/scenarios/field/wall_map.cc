#include "loadtest/scenarios/field/wall_map.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace umwelt::load {

void WallMap::Apply(const v1::GroundPatch& patch, Legend& legend) {
  if (cells_.empty() && patch.cell() > 0) {
    cell_ = patch.cell();
    columns_ = static_cast<int>(std::lround(width_ / cell_));
    rows_ = static_cast<int>(std::lround(depth_ / cell_));
    cells_.resize(static_cast<size_t>(columns_) * rows_);
  }
  for (const v1::GroundPatch::Terrain& terrain : patch.terrains()) {
    const bool open = terrain.light() >= 1 && terrain.speed() > 0;
    const bool opaque = terrain.light() == 0 && terrain.speed() == 0;
    legend[terrain.number()] = open ? Content::kOpen : opaque ? Content::kOpaque : Content::kOther;
  }
  for (const v1::GroundPatch::Run& run : patch.runs()) {
    const int64_t row = run.row();
    const int64_t column = run.column();
    if (row >= rows_ || column + run.count() > columns_) continue;
    std::fill_n(cells_.begin() + (row * columns_) + column, run.count(), legend[run.terrain()]);
  }
}

bool WallMap::MayBeOpen(Vec spot) const {
  if (std::abs(spot.x) >= width_ / 2 || std::abs(spot.y) >= depth_ / 2) return false;
  if (cells_.empty()) return true;
  const Box cell = Around(spot, spot, 0);
  return IsAll(cell, Content::kOpen) || IsAll(cell, Content::kUnknown);
}

bool WallMap::PlainlyInSight(Vec a, Vec b, double margin) const {
  return cells_.empty() || IsAll(Around(a, b, margin), Content::kOpen);
}

bool WallMap::PlainlyWalledOff(Vec a, Vec b, double margin) const {
  if (cells_.empty()) return false;
  const Box ends = Around(a, b, 0);
  const Box box = Around(a, b, margin);
  for (int row = ends.north + 1; row < ends.south; ++row) {
    if (IsAll({box.west, row, box.east, row}, Content::kOpaque)) return true;
  }
  for (int column = ends.west + 1; column < ends.east; ++column) {
    if (IsAll({column, box.north, column, box.south}, Content::kOpaque)) return true;
  }
  return false;
}

int WallMap::ColumnOf(double x) const {
  return static_cast<int>(std::clamp((x + (width_ / 2)) / cell_, 0.0, columns_ - 1.0));
}

int WallMap::RowOf(double y) const {
  return static_cast<int>(std::clamp(((depth_ / 2) - y) / cell_, 0.0, rows_ - 1.0));
}

WallMap::Box WallMap::Around(Vec a, Vec b, double margin) const {
  return {.west = ColumnOf(std::min(a.x, b.x) - margin),
          .north = RowOf(std::max(a.y, b.y) + margin),
          .east = ColumnOf(std::max(a.x, b.x) + margin),
          .south = RowOf(std::min(a.y, b.y) - margin)};
}

bool WallMap::IsAll(Box box, Content content) const {
  for (int row = box.north; row <= box.south; ++row) {
    for (int column = box.west; column <= box.east; ++column) {
      if (cells_[(static_cast<size_t>(row) * columns_) + column] != content) return false;
    }
  }
  return true;
}

}  // namespace umwelt::load
