#include "actors/rules/perception/shadow_casting.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include <absl/container/inlined_vector.h>

namespace umwelt {
namespace {

// The rays between two slopes. A slope is cells to the right for each cell ahead.
struct Wedge {
  double left, right;

  // Walls that meet at a corner leave no gap, however their slopes are rounded.
  bool empty() const { return right - left < 1e-9; }
  double middle() const { return (left + right) / 2; }
  Wedge Within(Wedge other) const {
    return {std::max(left, other.left), std::min(right, other.right)};
  }
};

using Wedges = absl::InlinedVector<Wedge, 16>;

// The sides of a cell, in cells from the eye.
struct CellSides {
  double near, far, left, right;

  Wedge whole() const { return {left / (left < 0 ? near : far), right / (right > 0 ? near : far)}; }
  Wedge front() const { return {left / near, right / near}; }
  // The side toward the line straight ahead. A cell on that line shows none.
  double inner() const { return left > 0 ? left : right; }
  Wedge flank() const {
    if (left > 0) return {left / far, left / near};
    return right < 0 ? Wedge{right / near, right / far} : Wedge{0, 0};
  }
};

// Casts over the quarter of the view that is within 45 degrees of one point of the compass, a rank
// of cells at a time. A cell is named by its rank, and by how far to the right it is.
class QuarterCaster {
 public:
  struct Job {
    const Ground& ground;
    std::span<const double> passes;
    const Eye& eye;
    absl::FunctionRef<bool(Cell)> wanted;
    absl::FunctionRef<void(Cell, Vec)> offer;
  };

  // `quarter` is 0 for north, 1 for east, and so on.
  QuarterCaster(const Job& job, int quarter)
      : job_(job),
        home_(job.ground.CellAt(job.eye.at.spot)),
        centre_(job.ground.CentreOf(home_)),
        bearing_(90.0 * quarter),
        ahead_(kSteps.at(quarter)),
        right_(kSteps.at((quarter + 1) % 4)),
        eye_ahead_(EyeAlong(ahead_)),
        eye_right_(EyeAlong(right_)) {}

  void Cast() const {
    const int radius = job_.eye.radius;
    Wedges open = WedgesInArc();
    for (int rank = 0; rank <= radius && !open.empty(); ++rank) {
      const int widest = static_cast<int>(std::sqrt((radius * radius) - (rank * rank)));
      Wedges beyond;
      for (const Wedge wedge : open) CrossRank(rank, widest, wedge, beyond);
      open = std::move(beyond);
    }
  }

 private:
  static constexpr std::array<Cell, 4> kSteps = {{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
  // How far before a face its light is taken, in cells.
  static constexpr double kOffTheFace = 1e-4;

  // From the centre of its cell. It is kept off the sides, where slopes would be infinite.
  double EyeAlong(Cell step) const {
    const Vec offset = (job_.eye.at.spot - centre_) * (1 / job_.ground.cell_size());
    return std::clamp((offset.x * step.column) - (offset.y * step.row), -0.499, 0.499);
  }

  Wedges WedgesInArc() const {
    const Eye& eye = job_.eye;
    if (eye.arc == 0 || eye.arc >= 360) return {{-1, 1}};
    const auto slope = [](double degrees) {
      return std::tan(std::clamp(degrees, -45.0, 45.0) * std::numbers::pi / 180);
    };
    Wedges wedges;
    for (const double turn : {-360.0, 0.0, 360.0}) {
      const double middle = std::remainder(eye.facing - bearing_, 360) + turn;
      const Wedge wedge{slope(middle - (eye.arc / 2)), slope(middle + (eye.arc / 2))};
      if (!wedge.empty()) wedges.push_back(wedge);
    }
    return wedges;
  }

  Cell CellOf(int rank, int across) const {
    return {home_.column + (rank * ahead_.column) + (across * right_.column),
            home_.row + (rank * ahead_.row) + (across * right_.row)};
  }

  CellSides SidesOf(int rank, int across) const {
    return {std::max(rank - 0.5 - eye_ahead_, kOffTheFace), rank + 0.5 - eye_ahead_,
            across - 0.5 - eye_right_, across + 0.5 - eye_right_};
  }

  // As in Ground::Trace, nothing is hidden by the cells that the eye is in.
  bool IsOpaque(Cell cell) const {
    return job_.ground.Contains(cell) && job_.passes[job_.ground.IdAt(cell)] == 0 &&
           cell != home_ && !job_.eye.at.footprint.Contains(cell);
  }

  // Adds what is left of the wedge behind this rank to `beyond`.
  void CrossRank(int rank, int widest, Wedge wedge, Wedges& beyond) const {
    const CellSides middle = SidesOf(rank, 0);
    const auto index = [&](double right) {
      return static_cast<int>(std::floor(right + eye_right_ + 0.5));
    };
    const int first = index(std::min(wedge.left * middle.near, wedge.left * middle.far));
    const int last = index(std::max(wedge.right * middle.near, wedge.right * middle.far));
    Wedge rest = wedge;
    for (int across = std::max(first, -widest); across <= std::min(last, widest); ++across) {
      const Cell cell = CellOf(rank, across);
      if (!job_.ground.Contains(cell)) continue;
      if (job_.wanted(cell)) OfferCell(rank, across, wedge);
      if (!IsOpaque(cell)) continue;
      for (const int side : {-1, 1}) {
        if (std::abs(across + side) <= widest) OfferCorner(rank, across, side);
      }
      const Wedge shadow = SidesOf(rank, across).whole();
      if (const Wedge gap = rest.Within({-1, shadow.left}); !gap.empty()) beyond.push_back(gap);
      rest.left = std::max(rest.left, shadow.right);
    }
    if (!rest.empty()) beyond.push_back(rest);
  }

  void OfferCell(int rank, int across, Wedge wedge) const {
    const Cell cell = CellOf(rank, across);
    const CellSides sides = SidesOf(rank, across);
    const bool flanked = across != 0 && IsOpaque(CellOf(rank, across - (across > 0 ? 1 : -1)));
    const Wedge visible = wedge.Within(flanked ? sides.front() : sides.whole());
    if (visible.empty()) return;

    if (!IsOpaque(cell)) {
      const double ahead = rank - eye_ahead_;
      const double right = across - eye_right_;
      if (visible.left * ahead < right && right < visible.right * ahead) {
        Offer(cell, ahead, right);
      } else {
        OfferAlong(cell, sides, visible.middle());
      }
    }
    if (job_.passes[job_.ground.IdAt(cell)] == 1) return;
    if (const Wedge face = visible.Within(sides.front()); !face.empty())
      OfferBefore(cell, sides.near, face.middle());
    if (const Wedge face = visible.Within(sides.flank()); !face.empty())
      OfferBefore(cell, sides.inner() / face.middle(), face.middle());
  }

  // The middle of the ray's way through the cell.
  void OfferAlong(Cell cell, const CellSides& sides, double slope) const {
    double enters = sides.near;
    double leaves = sides.far;
    if (slope != 0) {
      enters = std::max(enters, std::min(sides.left / slope, sides.right / slope));
      leaves = std::min(leaves, std::max(sides.left / slope, sides.right / slope));
    }
    const double ahead = (enters + leaves) / 2;
    Offer(cell, ahead, ahead * slope);
  }

  void OfferBefore(Cell cell, double ahead, double slope) const {
    Offer(cell, ahead - kOffTheFace, (ahead - kOffTheFace) * slope);
  }

  // The cell in the corner of a room shows only the point where the two walls meet.
  void OfferCorner(int rank, int across, int side) const {
    const Cell corner = CellOf(rank, across + side);
    if (rank == 0 || across * side < 0 || IsOpaque(CellOf(rank - 1, across)) || !IsOpaque(corner) ||
        !IsOpaque(CellOf(rank - 1, across + side))) {
      return;
    }
    const CellSides sides = SidesOf(rank, across);
    Offer(corner, sides.near - kOffTheFace,
          side > 0 ? sides.right - kOffTheFace : sides.left + kOffTheFace);
  }

  void Offer(Cell cell, double ahead, double right) const {
    if (!job_.wanted(cell)) return;
    const auto metres = [&](Cell step, double cells) {
      return Vec{1.0 * step.column, -1.0 * step.row} * (cells * job_.ground.cell_size());
    };
    job_.offer(cell,
               centre_ + metres(ahead_, ahead + eye_ahead_) + metres(right_, right + eye_right_));
  }

  const Job& job_;
  const Cell home_;
  const Vec centre_;
  const double bearing_;
  const Cell ahead_, right_;
  const double eye_ahead_, eye_right_;
};

}  // namespace

void CastShadows(const Ground& ground, std::span<const double> passes, const Eye& eye,
                 absl::FunctionRef<bool(Cell)> wanted, absl::FunctionRef<void(Cell, Vec)> offer) {
  const Vec underfoot{eye.at.spot.x, eye.at.spot.y};
  if (const Cell home = ground.CellAt(underfoot); wanted(home)) offer(home, underfoot);
  const QuarterCaster::Job job{ground, passes, eye, wanted, offer};
  for (int quarter = 0; quarter < 4; ++quarter) QuarterCaster(job, quarter).Cast();
}

}  // namespace umwelt
