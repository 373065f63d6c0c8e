#include "services/content/tiled/cell_set.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>

namespace umwelt::tiled {
namespace {

std::array<Cell, 4> CellsBeside(Cell cell) {
  const auto [column, row] = cell;
  return {{{column - 1, row}, {column + 1, row}, {column, row - 1}, {column, row + 1}}};
}

}  // namespace

bool CellSet::empty() const {
  return std::ranges::all_of(rows_, [](const auto& row) { return row.empty(); });
}

bool CellSet::Contains(Cell cell) const { return ColumnFrom(cell) == cell.column; }

bool CellSet::Overlaps(std::span<const CellRun> runs) const {
  return std::ranges::any_of(runs, [&](const CellRun& run) {
    return ColumnFrom({run.first, run.row}).value_or(run.last + 1) <= run.last;
  });
}

bool CellSet::Adjoins(Cell cell) const {
  return std::ranges::any_of(CellsBeside(cell), [&](Cell beside) { return Contains(beside); });
}

Cell CellSet::NearestTo(Cell cell) const {
  const int rows = static_cast<int>(rows_.size());
  const int middle = std::clamp(cell.row, 0, rows - 1);
  Cell best;
  int64_t least = std::numeric_limits<int64_t>::max();
  const auto consider = [&](int column, int row) {
    const int64_t east = column - cell.column;
    const int64_t south = row - cell.row;
    if ((east * east) + (south * south) >= least) return;
    least = (east * east) + (south * south);
    best = {column, row};
  };
  for (int away = 0; away < rows && int64_t{away} * away < least; ++away) {
    for (const int row : {middle - away, middle + away}) {
      if (row < 0 || row >= rows) continue;
      const std::vector<uint16_t>& columns = rows_[row];
      const auto next = std::ranges::lower_bound(columns, cell.column);
      if (next != columns.end()) consider(*next, row);
      if (next != columns.begin()) consider(*std::prev(next), row);
    }
  }
  return best;
}

CellSet CellSet::ReachedFrom(std::span<const CellRun> from, CellBox bounds) const {
  std::vector<std::vector<bool>> seen(rows_.size(), std::vector<bool>(bounds.last.column + 1));
  std::vector<Cell> waiting;
  for (const CellRun& run : from) {
    for (int column = run.first; column <= run.last; ++column) waiting.push_back({column, run.row});
    while (!waiting.empty()) {
      const Cell cell = waiting.back();
      waiting.pop_back();
      if (!Contains(cell) || seen[cell.row][cell.column]) continue;
      seen[cell.row][cell.column] = true;
      std::ranges::copy(CellsBeside(cell), std::back_inserter(waiting));
    }
  }
  CellSet reached(bounds.last.row + 1);
  for (int row = 0; row <= bounds.last.row; ++row) {
    for (const uint16_t column : rows_[row]) {
      if (seen[row][column]) reached.rows_[row].push_back(column);
    }
  }
  return reached;
}

void CellSet::Add(Cell cell) {
  std::vector<uint16_t>& columns = rows_[cell.row];
  const auto next = std::ranges::lower_bound(columns, cell.column);
  if (next == columns.end() || *next != cell.column) {
    columns.insert(next, static_cast<uint16_t>(cell.column));
  }
}

std::optional<int> CellSet::ColumnFrom(Cell cell) const {
  if (cell.row < 0 || cell.row >= std::ssize(rows_)) return std::nullopt;
  const auto next = std::ranges::lower_bound(rows_[cell.row], cell.column);
  if (next == rows_[cell.row].end()) return std::nullopt;
  return *next;
}

}  // namespace umwelt::tiled
