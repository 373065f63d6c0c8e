// Some of a map's cells, such as those that can be walked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "services/content/tiled/source/figure.h"

namespace umwelt::tiled {

class CellSet {
 public:
  explicit CellSet(int rows = 0) : rows_(static_cast<size_t>(rows)) {}

  bool empty() const;
  bool Contains(Cell cell) const;
  bool Overlaps(std::span<const CellRun> runs) const;
  // Whether it has one of the four cells beside this one.
  bool Adjoins(Cell cell) const;
  // By a straight line. It must not be empty.
  Cell NearestTo(Cell cell) const;
  // Those that can be walked to from any of `from`, without leaving the set.
  CellSet ReachedFrom(std::span<const CellRun> from, CellBox bounds) const;

  // Quickest from west to east.
  void Add(Cell cell);

 private:
  // The first of the row's columns that is not west of the cell.
  std::optional<int> ColumnFrom(Cell cell) const;

  // Each row's columns, in order.
  std::vector<std::vector<uint16_t>> rows_;
};

}  // namespace umwelt::tiled
