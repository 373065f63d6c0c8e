// Estimates the measures of a bulk that the builder has left out.
#pragma once

#include <limits>

#include "actors/rules/bulk/materials_and_shapes.h"
#include "umwelt/v1/bulk.pb.h"

namespace umwelt::bulk {

inline constexpr double kUnlimited = std::numeric_limits<double>::infinity();
inline constexpr double kWaterKgPerM3 = 1000;

// For guessing the size and the material of a kind that states neither.
struct KindHints {
  bool portable = false;
  bool edible = false;
};

// Keeps every value that `given` has, with its `entered` flag, and estimates the rest. In `given`,
// the role is set, the material and shape exist or are absent, and the numbers are positive.
v1::Bulk Estimate(const v1::Bulk& given, KindHints hints = {},
                  const Materials& materials = BuiltInMaterials());

// A Place holds as much as its extent, in m3, and has no other limit unless one is given.
v1::Bulk EstimatePlace(const v1::Bulk& given, double extent);

inline bool IsFluid(const v1::Bulk& bulk) { return bulk.phase() != v1::PHASE_UNSPECIFIED; }

}  // namespace umwelt::bulk
