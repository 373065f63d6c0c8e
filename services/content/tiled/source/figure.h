// The shapes that are drawn on a map, and the cells that they cover.
#pragma once

#include <vector>

#include "actors/rules/core/geometry.h"
#include "actors/rules/ground/cell.h"
#include "services/content/tiled/source/limits.h"

namespace umwelt::tiled {

// A polygon, a polyline or a point. As in Tiled, y runs south.
struct Figure {
  // There is at least one.
  std::vector<Vec> points;
  bool closed = false;

  // These have a corner of their box at zero.
  static Figure Rectangle(Vec size);
  static Figure Ellipse(Vec size);

  Figure& Move(Vec by);
  Figure& Scale(Vec by);
  // Clockwise, about zero.
  Figure& Rotate(double degrees);

  // The corners of the least upright box that holds it.
  Vec Least() const;
  Vec Most() const;
  Vec Centre() const { return (Least() + Most()) * 0.5; }
  bool IsUprightBox() const;
};

// Cells that are side by side in a row, with both ends among them.
struct CellRun {
  int row = 0;
  int first = 0;
  int last = 0;
};

// The cell that a spot is in, where both are measured in cells.
Cell CellUnder(Vec spot);

// For a figure that is measured in cells: those whose centres it covers. So that a thin fence has
// no gap, it also gets a cell wherever it passes between two centres, and it gets at least one.
// Those outside `clip` are left out, and runs may overlap.
std::vector<CellRun> Cover(const Figure& figure, CellBox clip, StepBudget& budget,
                           SourceLocation source);

}  // namespace umwelt::tiled
