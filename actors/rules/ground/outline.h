// An area of a Place's floor, and how a straight line meets it.
#pragma once

#include <optional>

#include "actors/rules/core/geometry.h"

namespace umwelt {

// Heights are ignored throughout.
class Outline {
 public:
  // The area must outlive the outline.
  explicit Outline(const v1::Area& area);

  // The south-west and north-east corners of the rectangle around it.
  Vec low() const { return low_; }
  Vec high() const { return high_; }

  bool Covers(Vec spot) const { return IsNear(spot, spot, 0) && Contains(*area_, spot); }
  // Zero for a spot within it.
  double MetresFrom(Vec spot) const;
  // A quick test, which is false only if the line stays farther off than this.
  bool IsNear(Vec from, Vec to, double metres) const;

  // The share of the line at which it first goes from the outside to the inside, if it does.
  std::optional<double> Entry(Vec from, Vec to) const;
  // Whether the line enters it, or comes so close to a corner that rounding might decide.
  bool IsGrazedBy(Vec from, Vec to) const;

 private:
  Vec Corner(int index) const;

  const v1::Area* area_;
  Vec low_, high_;
};

}  // namespace umwelt
