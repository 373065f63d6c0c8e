#include "actors/rules/core/landscape.h"

#include <algorithm>
#include <cmath>

namespace umwelt {

Vec PlotBounds::Clamp(Vec spot) const {
  return {std::clamp(spot.x, low.x, high.x), std::clamp(spot.y, low.y, high.y), spot.z};
}

double PlotBounds::MetresFrom(Vec spot) const {
  const double across = std::max(low.x - spot.x, spot.x - high.x);
  const double along = std::max(low.y - spot.y, spot.y - high.y);
  return across > 0 && along > 0 ? std::hypot(across, along) : std::max(across, along);
}

double PlotBounds::MetresFrom(Vec one, Vec other) const {
  const auto gap = [&](double Vec::* axis) {
    return std::max({low.*axis - std::max(one.*axis, other.*axis),
                     std::min(one.*axis, other.*axis) - high.*axis, 0.0});
  };
  return std::hypot(gap(&Vec::x), gap(&Vec::y));
}

PlotBounds BoundsOf(const v1::Place& place) {
  if (!place.has_plot()) {
    const Vec half{place.extent().x() / 2.0, place.extent().y() / 2.0};
    return {half * -1, half};
  }
  const v1::Plot& plot = place.plot();
  const v1::Ground& ground = place.ground();
  const double west = plot.column() - (ground.columns() / 2.0);
  const double north = (ground.rows() / 2.0) - plot.row();
  return {Vec{west, north - plot.rows()} * ground.cell(),
          Vec{west + plot.columns(), north} * ground.cell()};
}

Vec OriginOf(const v1::Place& place) {
  return place.has_plot() && place.plot().whole().empty() ? BoundsOf(place).centre() : Vec();
}

Landscape::Landscape(const v1::World& world, const v1::Landscape& definition)
    : definition_(definition), fingerprint_(StableHash(definition.SerializeAsString())) {
  for (const v1::Terrain& terrain : world.terrains())
    fingerprint_ = StableHash(terrain.SerializeAsString(), fingerprint_);
  for (const v1::Place& place : world.places()) {
    if (place.has_plot() && place.plot().landscape() == definition.key()) places_.push_back(&place);
  }
}

const v1::Place* Landscape::PlaceAt(Vec spot) const {
  const auto found = std::ranges::find_if(
      places_, [&](const v1::Place* place) { return BoundsOf(*place).Covers(spot); });
  return found != places_.end() ? *found : nullptr;
}

std::vector<const v1::Place*> Landscape::NeighboursOf(const v1::Place& place) const {
  const PlotBounds own = BoundsOf(place);
  std::vector<const v1::Place*> neighbours;
  for (const v1::Place* other : places_) {
    if (other != &place && BoundsOf(*other).MetresFrom(own.low, own.high) < definition_.overlap())
      neighbours.push_back(other);
  }
  return neighbours;
}

}  // namespace umwelt
