#include "actors/rules/ground/footing.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace umwelt {
namespace {

// In cells. Positions are stored as floats, which on the widest ground are good to 1/4000 of one.
constexpr double kMargin = 1.0 / 64;

int FloorOf(double cells) { return static_cast<int>(std::floor(cells)); }

// One axis of a square that slides over the grid. Progress is a share of its way, from 0 to 1.
class SlidingAxis {
 public:
  // `half` is half of the square's side. It meets a cell when that is `gap` ahead.
  SlidingAxis(double from, double to, double half, double gap)
      : from_(from),
        travel_(to - from),
        step_(to < from ? -1 : 1),
        half_(half),
        gap_(gap),
        front_(FloorOf(from + (step_ * half))) {}

  // The progress at which it meets the next row or column. A square that has come to rest against
  // a wall is a rounding error away from it, and must be free to go along it but not toward it.
  double next() const {
    const double edge = from_ + (step_ * half_);
    const double room = (step_ > 0 ? front_ + 1 - edge : edge - front_) - gap_;
    if (std::abs(travel_) <= std::max(room, 0.0) + (gap_ / 8))
      return std::numeric_limits<double>::infinity();
    return room < gap_ / 2 ? 0 : room / std::abs(travel_);
  }

  std::pair<int, int> Advance() {
    front_ += step_;
    return {front_, front_};
  }

  std::pair<int, int> CoveredAt(double share) const {
    const int back = FloorOf(from_ + (travel_ * share) - (step_ * half_));
    return {std::min(back, front_), std::max(back, front_)};
  }

 private:
  double from_, travel_;
  int step_;
  double half_, gap_;
  int front_;
};

// Slides a square from one point to another, in cells. Calls `stops` with each strip of cells that
// it meets, and the progress by then. Returns the progress at which that is true, or else 1.
template <typename Stops>
double SlideSquare(Vec from, Vec to, double half, double gap, const Stops& stops) {
  SlidingAxis across(from.x, to.x, half, gap);
  SlidingAxis down(from.y, to.y, half, gap);
  for (;;) {
    const double share = std::min(across.next(), down.next());
    if (share >= 1) return 1;
    const bool sideways = across.next() == share;
    const auto [west, east] = sideways ? across.Advance() : across.CoveredAt(share);
    const auto [north, south] = sideways ? down.CoveredAt(share) : down.Advance();
    if (stops(CellBox{{west, north}, {east, south}}, share)) return share;
  }
}

}  // namespace

Footing::Footing(const Ground& ground, double frontal_area)
    : ground_(ground),
      span_(static_cast<int>(std::clamp<double>(
          std::ceil((std::sqrt(frontal_area) / ground.cell_size()) - kMargin), 1, kMaxSpan))) {}

double Footing::margin() const { return kMargin * ground_.cell_size(); }

Vec Footing::InCells(Vec spot) const {
  const Vec corner = ground_.corner();
  return {(spot.x - corner.x) / ground_.cell_size(), (corner.y - spot.y) / ground_.cell_size()};
}

Cell Footing::StanceAt(Vec spot) const {
  const Vec cells = InCells(spot);
  return {FloorOf(std::clamp(cells.x, 0.0, ground_.columns() - kMargin) - radius()),
          FloorOf(std::clamp(cells.y, 0.0, ground_.rows() - kMargin) - radius())};
}

Vec Footing::CentreOf(Cell stance) const {
  return ground_.CentreOf(stance) + (Vec{radius(), -radius()} * ground_.cell_size());
}

bool Footing::IsWalkable(CellBox box) const {
  for (int row = box.first.row; row <= box.last.row; ++row) {
    for (int column = box.first.column; column <= box.last.column; ++column) {
      if (ground_.SpeedAt({column, row}) <= 0) return false;
    }
  }
  return true;
}

bool Footing::Fits(Cell stance) const {
  return IsWalkable({stance, {stance.column + span_ - 1, stance.row + span_ - 1}});
}

Vec Footing::Settle(Vec spot) const {
  const Vec cells = InCells(spot);
  const double half = radius() + (kMargin * 7 / 8);
  if (IsWalkable({{FloorOf(cells.x - half), FloorOf(cells.y - half)},
                  {FloorOf(cells.x + half), FloorOf(cells.y + half)}})) {
    return spot;
  }
  const Vec centre = CentreOf(StanceAt(spot));
  const double play = (ground_.cell_size() / 2) - margin();
  return {std::clamp(spot.x, centre.x - play, centre.x + play),
          std::clamp(spot.y, centre.y - play, centre.y + play), spot.z};
}

std::optional<Vec> Footing::Nearest(Vec spot, const std::function<bool(Vec)>& accept) const {
  const Cell middle = StanceAt(spot);
  std::optional<Vec> nearest;
  double least = std::numeric_limits<double>::infinity();
  for (int ring = 0; ring <= kMaxNearest && (ring - 1) * ground_.cell_size() < least; ++ring) {
    for (int down = -ring; down <= ring; ++down) {
      const int stride = std::abs(down) == ring ? 1 : 2 * ring;
      for (int across = -ring; across <= ring; across += stride) {
        const Cell stance{middle.column + across, middle.row + down};
        if (!Fits(stance)) continue;
        const Vec centre = CentreOf(stance) + Vec{0, 0, spot.z};
        if (Distance(centre, spot) >= least || (accept && !accept(centre))) continue;
        least = Distance(centre, spot);
        nearest = centre;
      }
    }
  }
  return nearest;
}

Vec Footing::Slide(Vec from, Vec to) const {
  const double share =
      SlideSquare(InCells(from), InCells(to), radius() + (kMargin / 2), kMargin / 2,
                  [this](CellBox strip, double /*share*/) { return !IsWalkable(strip); });
  return share == 1 ? to : from + ((to - from) * share);
}

Vec Footing::EndOfTerrain(Vec from, Vec to) const {
  const double speed = SpeedAt(from);
  const double change = SlideSquare(
      InCells(from), InCells(to), 0, 0,
      [&](CellBox strip, double /*share*/) { return ground_.SpeedAt(strip.first) != speed; });
  const double share = change + (margin() / std::max(Distance(from, to), margin()));
  return share >= 1 ? to : from + ((to - from) * share);
}

double Footing::Cost(Vec from, Vec to) const {
  double speed = SpeedAt(from);
  double since = 0;
  double cost = 0;
  SlideSquare(InCells(from), InCells(to), 0, 0, [&](CellBox strip, double share) {
    const double next = ground_.SpeedAt(strip.first);
    if (next > 0 && next != speed)
      cost += (share - std::exchange(since, share)) / std::exchange(speed, next);
    return false;
  });
  return (cost + ((1 - since) / speed)) * Distance(from, to);
}

double Footing::MetresToNextStance(Vec from, Vec heading) const {
  const Vec cells = InCells(from);
  const double along =
      heading.x != 0 ? std::copysign(cells.x, heading.x) : std::copysign(cells.y, -heading.y);
  const double back = along - radius() - (kMargin / 2);
  return (std::floor(back) + 1 - back + kMargin) * ground_.cell_size();
}

}  // namespace umwelt
