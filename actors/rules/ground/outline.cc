#include "actors/rules/ground/outline.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace umwelt {
namespace {

double CrossProduct(Vec a, Vec b) { return (a.x * b.y) - (a.y * b.x); }

double MetresFromLine(Vec spot, Vec from, Vec to) {
  const Vec along = to - from;
  const Vec off = spot - from;
  const double squared = (along.x * along.x) + (along.y * along.y);
  const double share =
      squared > 0 ? std::clamp(((off.x * along.x) + (off.y * along.y)) / squared, 0.0, 1.0) : 0;
  return std::hypot(off.x - (along.x * share), off.y - (along.y * share));
}

}  // namespace

Outline::Outline(const v1::Area& area) : area_(&area), low_(Corner(0)), high_(low_) {
  for (int i = 1; i < area.corners_size(); ++i) {
    const Vec corner = Corner(i);
    low_ = {std::min(low_.x, corner.x), std::min(low_.y, corner.y)};
    high_ = {std::max(high_.x, corner.x), std::max(high_.y, corner.y)};
  }
}

Vec Outline::Corner(int index) const {
  return FromProto(area_->corners(index % area_->corners_size()));
}

double Outline::MetresFrom(Vec spot) const {
  if (Covers(spot)) return 0;
  double metres = std::numeric_limits<double>::infinity();
  for (int i = 0; i < area_->corners_size(); ++i)
    metres = std::min(metres, MetresFromLine(spot, Corner(i), Corner(i + 1)));
  return metres;
}

bool Outline::IsNear(Vec from, Vec to, double metres) const {
  return std::max(from.x, to.x) >= low_.x - metres && std::min(from.x, to.x) <= high_.x + metres &&
         std::max(from.y, to.y) >= low_.y - metres && std::min(from.y, to.y) <= high_.y + metres;
}

// The sides cut the line into pieces, each of which is wholly inside or wholly outside.
std::optional<double> Outline::Entry(Vec from, Vec to) const {
  if (!IsNear(from, to, 0)) return std::nullopt;
  const Vec along = to - from;
  std::vector<double> cuts = {0, 1};
  for (int i = 0; i < area_->corners_size(); ++i) {
    const Vec side = Corner(i + 1) - Corner(i);
    const double slant = CrossProduct(along, side);
    const double share = slant != 0 ? CrossProduct(Corner(i) - from, side) / slant : 0;
    if (share > 0 && share < 1) cuts.push_back(share);
  }
  std::ranges::sort(cuts);
  bool was_inside = Covers(from);
  for (size_t i = 0; i + 1 < cuts.size(); ++i) {
    if (cuts[i] == cuts[i + 1]) continue;
    const bool inside = Covers(from + (along * ((cuts[i] + cuts[i + 1]) / 2)));
    if (inside && !was_inside) return cuts[i];
    was_inside = inside;
  }
  return !was_inside && Covers(to) ? std::optional(1.0) : std::nullopt;
}

bool Outline::IsGrazedBy(Vec from, Vec to) const {
  constexpr double kGrazeMetres = 0.005;
  if (!IsNear(from, to, kGrazeMetres)) return false;
  for (int i = 0; i < area_->corners_size(); ++i) {
    if (MetresFromLine(Corner(i), from, to) < kGrazeMetres) return true;
  }
  return Entry(from, to).has_value();
}

}  // namespace umwelt
