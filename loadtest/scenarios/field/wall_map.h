// What the bots have been told of a Place's ground, between them. It traces no line of sight, and
// answers only where there can be no doubt, so it shares no code and no rounding with the server.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "actors/rules/core/geometry.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt::load {

class WallMap {
 public:
  enum class Content : uint8_t { kUnknown, kOpen, kOpaque, kOther };
  // By terrain number. Each stream has its own numbers.
  using Legend = std::map<uint32_t, Content>;

  // Until it gets a patch, the Place is taken to have no ground.
  explicit WallMap(const v1::Point& extent) : width_(extent.x()), depth_(extent.y()) {}

  void Apply(const v1::GroundPatch& patch, Legend& legend);

  // The spot is within the Place, and nothing is known to be in the way there.
  bool MayBeOpen(Vec spot) const;
  // Nothing is between the two, even if each goes `margin` metres in any direction.
  bool PlainlyInSight(Vec a, Vec b, double margin) const;
  // One straight wall is between the two, and neither gets round it in `margin` metres.
  bool PlainlyWalledOff(Vec a, Vec b, double margin) const;

 private:
  // With its last column and row in it.
  struct Box {
    int west, north, east, south;
  };

  int ColumnOf(double x) const;
  int RowOf(double y) const;
  Box Around(Vec a, Vec b, double margin) const;
  bool IsAll(Box box, Content content) const;

  const double width_;
  const double depth_;
  double cell_ = 0;
  int columns_ = 0;
  int rows_ = 0;
  std::vector<Content> cells_;
};

}  // namespace umwelt::load
