// Where a cell is in a Place's ground.
#pragma once

#include <algorithm>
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

// The least box that has both in it.
inline CellBox Union(const CellBox& a, const CellBox& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return {{std::min(a.first.column, b.first.column), std::min(a.first.row, b.first.row)},
          {std::max(a.last.column, b.last.column), std::max(a.last.row, b.last.row)}};
}

}  // namespace umwelt
