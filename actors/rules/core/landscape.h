// Places that adjoin on one ground, and where each of them is on it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "actors/rules/core/geometry.h"
#include "actors/rules/core/memo.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

class Ground;

// The floor that a Place runs. Outside a landscape, that is all of its extent.
struct PlotBounds {
  Vec low, high;

  Vec centre() const { return (low + high) * 0.5; }
  // The east and south edges belong to the next plot, as they do to the next cell.
  bool Covers(Vec spot) const {
    return spot.x >= low.x && spot.x < high.x && spot.y > low.y && spot.y <= high.y;
  }
  Vec Clamp(Vec spot) const;
  // Negative within it, by the distance to the nearest edge.
  double MetresFrom(Vec spot) const;
  // To the nearest point of the upright rectangle that has these two corners.
  double MetresFrom(Vec one, Vec other) const;
};

PlotBounds BoundsOf(const v1::Place& place);

// What the Place's rows and its builder count positions from. So its things stay where they are
// when the landscape grows.
Vec OriginOf(const v1::Place& place);

// The pieces of a Place that is cut go by its key and its region.
inline const std::string& WholeKeyOf(const v1::Place& place) {
  return place.plot().whole().empty() ? place.key() : place.plot().whole();
}
inline const std::string& WholeRegionOf(const v1::Place& place) {
  return place.plot().whole().empty() ? place.region() : place.plot().whole_region();
}

// Whether a position in one means the same in the other, so that one can walk between them.
inline bool ShareFloor(const v1::Place& a, const v1::Place& b) {
  return &a == &b || (a.has_plot() && a.plot().landscape() == b.plot().landscape());
}
// Whether they are one Place to a builder. Either may be null.
inline bool IsSamePlace(const v1::Place* a, const v1::Place* b) {
  return a == b ||
         (a != nullptr && b != nullptr && a->has_plot() && WholeKeyOf(*a) == WholeKeyOf(*b));
}

class Landscape {
 public:
  Landscape(const v1::World& world, const v1::Landscape& definition);

  const v1::Landscape& definition() const { return definition_; }
  const std::vector<const v1::Place*>& places() const { return places_; }
  // Differs if a client's cells or positions would mean something else.
  uint64_t fingerprint() const { return fingerprint_; }
  // Its cells as they were drawn, which all its Places share.
  const Memo<bool, Ground>& map() const { return map_; }

  // Null if no Place has that spot.
  const v1::Place* PlaceAt(Vec spot) const;
  // The others whose plots are within the overlap of this one's.
  std::vector<const v1::Place*> NeighboursOf(const v1::Place& place) const;

 private:
  const v1::Landscape& definition_;
  std::vector<const v1::Place*> places_;
  uint64_t fingerprint_;
  Memo<bool, Ground> map_;
};

}  // namespace umwelt
