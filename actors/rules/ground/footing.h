// Where a body of some width can stand on the ground, and how far it can go in a straight line.
#pragma once

#include <functional>
#include <optional>

#include "actors/rules/ground/ground.h"

namespace umwelt {

// A body stands on a square of cells, its stance, which is named by the cell in its north-west. All
// of them must be walkable. Most bodies take one cell, and may be anywhere in it.
class Footing {
 public:
  // A wider body counts as this many cells across.
  static constexpr int kMaxSpan = 16;
  // How far Nearest looks, in cells.
  static constexpr int kMaxNearest = 48;

  // The body is as wide as a square of that area, in m2. The ground must outlive the footing.
  explicit Footing(const Ground& ground, double frontal_area = 0);

  const Ground& ground() const { return ground_; }
  // How far a body that takes several cells may have to keep from a wall. Zero for any other.
  double overhang() const { return span_ > 1 ? span_ * ground_.cell_size() / 2 : 0; }
  // The gap that a body leaves before a wall, in metres, so that no rounding can put it inside.
  double margin() const;

  Cell StanceAt(Vec spot) const;
  Vec CentreOf(Cell stance) const;
  bool Fits(Cell stance) const;
  bool CanStandAt(Vec spot) const { return Fits(StanceAt(spot)); }
  // As in Terrain.speed, for the cell under the body's centre.
  double SpeedAt(Vec spot) const { return ground_.SpeedAt(ground_.CellAt(spot)); }

  // The spot, moved by just enough to leave the margin. The body must be able to stand there.
  Vec Settle(Vec spot) const;
  // The centre of the nearest stance that fits and, if a test is given, passes it.
  std::optional<Vec> Nearest(Vec spot, const std::function<bool(Vec)>& accept = nullptr) const;

  // Whether the body can stand on both spots, and walk straight between them.
  bool CanWalk(Vec from, Vec to) const {
    return CanStandAt(from) && CanStandAt(to) && IsClear(Settle(from), Settle(to));
  }
  // Where a straight walk would end, which is `from` if the body cannot stand there.
  Vec EndOfWalk(Vec from, Vec to) const {
    return CanStandAt(from) ? Slide(Settle(from), to) : from;
  }

  // For the rest, `from` must be settled.

  // Where the body is stopped on the line, or `to` itself. It cuts no corner.
  Vec Slide(Vec from, Vec to) const;
  bool IsClear(Vec from, Vec to) const { return Slide(from, to) == to; }
  // Just past where the speed of the terrain first changes, or `to` itself.
  Vec EndOfTerrain(Vec from, Vec to) const;
  // The length of floor that takes as long to walk as this clear line.
  double Cost(Vec from, Vec to) const;
  // How far the body must go along a row or a column, to be wholly beside other cells.
  double MetresToNextStance(Vec from, Vec heading) const;

 private:
  // From the north-west corner, in cells to the east and to the south.
  Vec InCells(Vec spot) const;
  // The distance in cells from the body's centre to the centres of its outer cells.
  double radius() const { return (span_ - 1) / 2.0; }
  bool IsWalkable(CellBox box) const;

  const Ground& ground_;
  int span_;
};

}  // namespace umwelt
