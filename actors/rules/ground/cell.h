// Where a cell is in a Place's ground.
#pragma once

#include <compare>

namespace umwelt {

// From the north-west corner.
struct Cell {
  int column = 0;
  int row = 0;

  auto operator<=>(const Cell&) const = default;
};

// A rectangle of cells, with both corners in it. By default it has none.
struct CellBox {
  Cell first;
  Cell last{-1, -1};

  bool operator==(const CellBox&) const = default;
  bool empty() const { return last.column < first.column || last.row < first.row; }
  bool Contains(Cell cell) const {
    return cell.column >= first.column && cell.column <= last.column && cell.row >= first.row &&
           cell.row <= last.row;
  }
};

}  // namespace umwelt
