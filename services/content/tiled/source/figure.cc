#include "services/content/tiled/source/figure.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>

namespace umwelt::tiled {
namespace {

constexpr int kEllipseCorners = 32;
// Each is kept and sorted.
constexpr int64_t kStepsForCrossing = 32;

// Saturates, far beyond any map.
int WholeCells(double whole) {
  return static_cast<int>(std::clamp<double>(whole, -kMaxCoordinate, kMaxCoordinate));
}

// The first cell whose centre is at or beyond a coordinate.
int FirstCentreFrom(double coordinate) { return WholeCells(std::ceil(coordinate - 0.5)); }

// A stretch of the line through a row's centres that is inside a figure.
struct InsideSpan {
  int row;
  double from;
  double to;

  int first() const { return FirstCentreFrom(from); }
  int last() const { return FirstCentreFrom(to) - 1; }
  int middle() const { return WholeCells(std::floor((from + to) / 2)); }
};

std::vector<InsideSpan> ScanRows(const Figure& figure, int first_row, int last_row,
                                 StepBudget& budget, SourceLocation source) {
  const std::vector<Vec>& points = figure.points;
  std::vector<std::pair<int, double>> crossings;
  for (size_t i = figure.closed ? 0 : 1; i < points.size(); ++i) {
    const Vec a = points[(i + points.size() - 1) % points.size()];
    const Vec b = points[i];
    const double south = std::max(a.y, b.y);
    const int first = std::max(first_row, FirstCentreFrom(std::min(a.y, b.y)));
    // A polygon's corner must count once, for its crossings to come in pairs.
    const int last = std::min(
        last_row, figure.closed ? FirstCentreFrom(south) - 1 : WholeCells(std::floor(south - 0.5)));
    budget.Spend(kStepsForCrossing * std::max(last - first + 1, 1), source);
    for (int row = first; row <= last && a.y != b.y; ++row) {
      crossings.emplace_back(row, std::lerp(a.x, b.x, (row + 0.5 - a.y) / (b.y - a.y)));
    }
  }
  std::ranges::sort(crossings);
  const size_t to_end = figure.closed ? 1 : 0;
  std::vector<InsideSpan> spans;
  for (size_t i = 0; i + to_end < crossings.size(); i += to_end + 1) {
    spans.push_back({crossings[i].first, crossings[i].second, crossings[i + to_end].second});
  }
  return spans;
}

}  // namespace

Figure Figure::Rectangle(Vec size) { return {{{}, {size.x, 0}, size, {0, size.y}}, true}; }

Figure Figure::Ellipse(Vec size) {
  Figure figure{.closed = true};
  for (int i = 0; i < kEllipseCorners; ++i) {
    const double angle = 2 * std::numbers::pi * i / kEllipseCorners;
    figure.points.push_back({1 + std::cos(angle), 1 + std::sin(angle)});
  }
  figure.Scale(size * 0.5);
  return figure;
}

Figure& Figure::Move(Vec by) {
  for (Vec& point : points) point = point + by;
  return *this;
}

Figure& Figure::Scale(Vec by) {
  for (Vec& point : points) point = {point.x * by.x, point.y * by.y};
  return *this;
}

Figure& Figure::Rotate(double degrees) {
  // Rounded, so that a right angle leaves a box upright, and its edges where they were drawn.
  const auto tidy = [](double ratio) { return std::round(ratio * 1e12) / 1e12; };
  const double cos = tidy(std::cos(degrees * std::numbers::pi / 180));
  const double sin = tidy(std::sin(degrees * std::numbers::pi / 180));
  for (Vec& point : points) {
    point = {(point.x * cos) - (point.y * sin), (point.x * sin) + (point.y * cos)};
  }
  return *this;
}

Vec Figure::Least() const {
  return {std::ranges::min(points, {}, &Vec::x).x, std::ranges::min(points, {}, &Vec::y).y};
}

Vec Figure::Most() const {
  return {std::ranges::max(points, {}, &Vec::x).x, std::ranges::max(points, {}, &Vec::y).y};
}

bool Figure::IsUprightBox() const {
  if (!closed || points.size() != 4) return false;
  for (size_t i = 0; i < points.size(); ++i) {
    const Vec side = points[(i + 1) % points.size()] - points[i];
    if (side.x != 0 && side.y != 0) return false;
  }
  return true;
}

Cell CellUnder(Vec spot) {
  return {WholeCells(std::floor(spot.x)), WholeCells(std::floor(spot.y))};
}

std::vector<CellRun> Cover(const Figure& figure, CellBox clip, StepBudget& budget,
                           SourceLocation source) {
  std::vector<CellRun> runs;
  const auto add = [&](int row, int first, int last) {
    first = std::max(first, clip.first.column);
    last = std::min(last, clip.last.column);
    if (first > last || row < clip.first.row || row > clip.last.row) return;
    budget.Spend(last - first + 1, source);
    runs.push_back({row, first, last});
  };
  for (const InsideSpan& span : ScanRows(figure, clip.first.row, clip.last.row, budget, source)) {
    const bool thin = span.last() < span.first();
    add(span.row, thin ? span.middle() : span.first(), thin ? span.middle() : span.last());
  }
  Figure transposed = figure;
  for (Vec& point : transposed.points) std::swap(point.x, point.y);
  for (const InsideSpan& span :
       ScanRows(transposed, clip.first.column, clip.last.column, budget, source)) {
    if (span.last() < span.first()) add(span.middle(), span.row, span.row);
  }
  if (const Vec size = figure.Most() - figure.Least(); runs.empty() && size.x < 2 && size.y < 2) {
    const Cell cell = CellUnder(figure.Centre());
    add(cell.row, cell.column, cell.column);
  }
  return runs;
}

}  // namespace umwelt::tiled
