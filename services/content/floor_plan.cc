#include "services/content/floor_plan.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include <fmt/format.h>

namespace umwelt::content {
namespace {

// An area that laps over less of a cell than this does so by rounding.
constexpr double kLeastOverlapMetres = 0.004;

struct AreaBounds {
  Vec low, high;
};

AreaBounds BoundsOf(const v1::Area& area) {
  AreaBounds bounds{FromProto(area.corners(0)), FromProto(area.corners(0))};
  for (const v1::Point& corner : area.corners()) {
    const Vec at = FromProto(corner);
    bounds.low = {std::min(bounds.low.x, at.x), std::min(bounds.low.y, at.y)};
    bounds.high = {std::max(bounds.high.x, at.x), std::max(bounds.high.y, at.y)};
  }
  return bounds;
}

v1::Area RectangleAround(Vec centre, Vec size) {
  v1::Area area;
  for (const Vec side : {Vec{-1, -1}, Vec{1, -1}, Vec{1, 1}, Vec{-1, 1}}) {
    *area.add_corners() =
        ToProto(Vec{centre.x + (side.x * size.x / 2), centre.y + (side.y * size.y / 2)});
  }
  return area;
}

// Where a line from west to east enters the area and leaves it, by turns.
std::vector<double> CrossingsAt(double y, const v1::Area& area) {
  std::vector<double> crossings;
  for (int i = 0; i < area.corners_size(); ++i) {
    const Vec a = FromProto(area.corners(i));
    const Vec b = FromProto(area.corners((i + 1) % area.corners_size()));
    if ((a.y > y) != (b.y > y)) crossings.push_back(a.x + ((b.x - a.x) * (y - a.y) / (b.y - a.y)));
  }
  std::ranges::sort(crossings);
  return crossings;
}

void KeepNearer(Vec spot, const std::optional<Vec>& candidate, std::optional<Vec>& best) {
  if (candidate && (!best || Distance(spot, *candidate) < Distance(spot, *best))) best = candidate;
}

}  // namespace

FloorPlan::FloorPlan(const v1::Place& place, const TerrainTable& terrains, Problems& problems)
    : problems_(problems),
      key_(place.key()),
      extent_(FromProto(place.extent())),
      has_ground_(place.has_ground()),
      cell_(extent_) {
  const v1::Ground& ground = place.ground();
  if (has_ground_) {
    columns_ = static_cast<int>(ground.columns());
    rows_ = static_cast<int>(ground.rows());
    cell_ = {ground.cell(), ground.cell()};
  } else {
    walkable_.push_back({0, 0});
  }
  corner_ = {-columns_ * cell_.x / 2, rows_ * cell_.y / 2};

  std::vector<bool> can_be_walked;
  for (const std::string& key : ground.terrains())
    can_be_walked.push_back(terrains.CanBeWalked(key));
  for (int run = 0, next = 0; run + 1 < ground.runs_size(); run += 2) {
    const int first = next;
    next += static_cast<int>(ground.runs(run + 1));
    if (can_be_walked[ground.runs(run)]) walkable_.push_back({first, next - 1});
  }
}

std::optional<Vec> FloorPlan::Locate(const WrittenSpot& spot) const {
  const std::optional<Vec> at = InMetres(spot);
  if (!at) return std::nullopt;
  const v1::Point half = ToProto(extent_ * 0.5);
  if (std::abs(at->x) <= half.x() && std::abs(at->y) <= half.y() && at->z >= 0 &&
      at->z <= extent_.z) {
    return at;
  }
  const v1::Point point = ToProto(*at);
  problems_.Add(spot.source,
                fmt::format("the position [{}, {}, {}] is outside its Place", point.x(), point.y(),
                            point.z()),
                fmt::format("Measure from the middle of the floor: x from -{0} to {0}, y from -{1} "
                            "to {1}, z from 0 to {2}. Or give {3} a larger `{4}`.",
                            half.x(), half.y(), static_cast<float>(extent_.z), Quote(key_),
                            has_ground_ ? "ground" : "size"));
  return std::nullopt;
}

std::optional<v1::Area> FloorPlan::Locate(const WrittenArea& area) const {
  v1::Area located;
  for (const WrittenSpot& spot : area.spots) {
    const std::optional<Vec> at = InMetres(spot);
    if (!at) return std::nullopt;
    if (area.size) {
      located = RectangleAround(*at, *area.size);
    } else {
      *located.add_corners() = ToProto(Vec{at->x, at->y});
    }
  }
  const auto [low, high] = BoundsOf(located);
  if (std::max(low.x, -high.x) < extent_.x / 2 && std::max(low.y, -high.y) < extent_.y / 2)
    return located;
  problems_.Add(area.source, "the area is outside its Place",
                fmt::format("Measure from the middle of the floor: x from -{0:g} to {0:g}, and y "
                            "from -{1:g} to {1:g}.",
                            extent_.x / 2, extent_.y / 2));
  return std::nullopt;
}

void FloorPlan::CheckWalkable(Vec spot, std::string_view what, SourceLocation source) const {
  const Cell cell = CellAt(spot);
  if (NearestColumn(cell, cell.column, cell.column)) return;
  const Cell nearest = CellAt(NearestWalkable(spot));
  problems_.Add(
      source,
      fmt::format("{} is at row {}, column {} of {}, which cannot be walked", what, cell.row,
                  cell.column, Quote(key_)),
      fmt::format("The nearest that can is `{{cell: [{}, {}]}}`.", nearest.column, nearest.row));
}

std::optional<Vec> FloorPlan::FindWalkable(const v1::Area& area, std::string_view what,
                                           SourceLocation source) const {
  const auto [low, high] = BoundsOf(area);
  const std::optional<Vec> found = NearestIn((low + high) * 0.5, area);
  if (!found) {
    problems_.Add(source, fmt::format("no part of the area of {} can be walked", what),
                  "Move it, or make it larger.");
  }
  return found;
}

Vec FloorPlan::NearestWalkable(Vec spot) const {
  // Larger than the Place, so that its outermost cells are whole.
  return NearestIn(spot, RectangleAround({}, extent_ * 2)).value_or(spot);
}

Cell FloorPlan::CellAt(Vec spot) const {
  return {static_cast<int>(std::clamp((spot.x - corner_.x) / cell_.x, 0.0, columns_ - 1.0)),
          static_cast<int>(std::clamp((corner_.y - spot.y) / cell_.y, 0.0, rows_ - 1.0))};
}

std::optional<Vec> FloorPlan::InMetres(const WrittenSpot& spot) const {
  if (!spot.cell) return spot.point;
  const auto [column, row] = *spot.cell;
  if (!has_ground_) {
    problems_.Add(spot.source, fmt::format("{} has no ground, so it has no cells", Quote(key_)),
                  "Write the spot as [x, y], in metres from the middle of the floor.");
  } else if (column >= columns_ || row >= rows_) {
    problems_.Add(spot.source,
                  fmt::format("the cell [{}, {}] is outside {}", column, row, Quote(key_)),
                  fmt::format("Give a column from 0 to {}, and then a row from 0 to {}.",
                              columns_ - 1, rows_ - 1));
  } else {
    return corner_ + Vec{(column + 0.5) * cell_.x, -(row + 0.5) * cell_.y};
  }
  return std::nullopt;
}

// Of the columns from `first` to `last` in the cell's row, the nearest that can be walked.
std::optional<int> FloorPlan::NearestColumn(Cell cell, int first, int last) const {
  const int start = cell.row * columns_;
  const int column = std::clamp(cell.column, first, last);
  const auto next = std::ranges::lower_bound(walkable_, start + column, {}, &Stretch::last);
  std::optional<int> best;
  if (next != walkable_.end() && next->first <= start + last)
    best = std::max(next->first - start, column);
  if (next != walkable_.begin() && std::prev(next)->last >= start + first) {
    const int west = std::prev(next)->last - start;
    if (!best || column - west < *best - column) best = west;
  }
  return best;
}

// Each candidate is in the middle of what a cell and the area have in common.
std::optional<Vec> FloorPlan::NearestInRow(Vec spot, const v1::Area& area, int row) const {
  const auto [low, high] = BoundsOf(area);
  const double north = std::min(corner_.y - (row * cell_.y), high.y);
  const double south = std::max(corner_.y - ((row + 1) * cell_.y), low.y);
  if (north - south < kLeastOverlapMetres) return std::nullopt;
  const double y = (north + south) / 2;
  const std::vector<double> crossings = CrossingsAt(y, area);
  std::optional<Vec> best;
  for (size_t i = 0; i + 1 < crossings.size(); i += 2) {
    const double west = std::max(crossings[i], corner_.x);
    const double east = std::min(crossings[i + 1], -corner_.x);
    if (east - west <= 2 * kLeastOverlapMetres) continue;
    const std::optional<int> column =
        NearestColumn({CellAt(spot).column, row}, CellAt({west + kLeastOverlapMetres, y}).column,
                      CellAt({east - kLeastOverlapMetres, y}).column);
    if (!column) continue;
    const double edge = corner_.x + (*column * cell_.x);
    KeepNearer(spot, Vec{(std::max(west, edge) + std::min(east, edge + cell_.x)) / 2, y}, best);
  }
  return best;
}

// Goes outward from the spot's row, until no row can have anything nearer.
std::optional<Vec> FloorPlan::NearestIn(Vec spot, const v1::Area& area) const {
  const auto [low, high] = BoundsOf(area);
  const int first = CellAt(high).row;
  const int last = CellAt(low).row;
  const int middle = std::clamp(CellAt(spot).row, first, last);
  std::optional<Vec> best;
  for (int away = 0; middle - away >= first || middle + away <= last; ++away) {
    if (best && (away - 1) * cell_.y > Distance(spot, *best)) break;
    if (middle - away >= first) KeepNearer(spot, NearestInRow(spot, area, middle - away), best);
    if (away > 0 && middle + away <= last)
      KeepNearer(spot, NearestInRow(spot, area, middle + away), best);
  }
  return best;
}

}  // namespace umwelt::content
