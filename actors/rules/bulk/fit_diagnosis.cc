#include "actors/rules/bulk/fit_diagnosis.h"

#include <algorithm>

#include <fmt/format.h>

#include "actors/rules/core/limits.h"

namespace umwelt::bulk {

Diagnosis Diagnose(const FitFailure& failure, const Size& thing) {
  const v1::Bulk& bulk = failure.at->bulk();
  const Size load{.mass = failure.at->load().mass(), .volume = failure.at->load().volume()};
  const auto raise = [](const char* key) {
    return fmt::format("Raise the holder's `{}`, or put less in it.", key);
  };
  double entrance = 0;
  for (const v1::Entrance& each : bulk.entrances())
    entrance = std::max(entrance, each.area().value());

  switch (failure.limit) {
    case Limit::kCapacity:
      if (thing.rigid && bulk.snug().value() > 0 && failure.at->load().has_rigid()) {
        return {"a snug container grips only one rigid thing", "Take one out."};
      }
      return {fmt::format("it needs {:.4g} m3, and {:.4g} m3 of the capacity is free", thing.m3(),
                          std::max(0.0, bulk.capacity().value() - load.m3())),
              raise("capacity")};
    case Limit::kWeight:
      return {fmt::format("it weighs {:.4g} kg, and {:.4g} kg of the max weight is free",
                          thing.kg(), std::max(0.0, bulk.max_weight().value() - load.kg())),
              raise("max_weight")};
    case Limit::kDepth:
      return {fmt::format("it is {:.4g} m long, and the max depth is {:.4g} m", thing.length,
                          bulk.max_depth().value()),
              "Raise the holder's `max_depth` or `protrusion`."};
    case Limit::kEntrance:
      return {fmt::format("its frontal area is {:.4g} m2, and the widest entrance is {:.4g} m2",
                          thing.frontal_area, entrance),
              "Widen the holder's `entrance`."};
    case Limit::kTightness:
      return {"a liquid or a gas needs a tight container",
              "Put it in a container with `tight: true`."};
    case Limit::kMixing:
      return {"a liquid or gas is there already",
              "Give each a container of its own, and one `amount`."};
    case Limit::kLoose:
      return {"it is too small to stay in a snug container",
              "List something flexible before it, as packing."};
    case Limit::kNesting:
      return {fmt::format("things nest at most {} deep", kMaxContainmentDepth),
              "Put fewer things inside one another."};
    default:
      // The other limits apply only to moves, and never to a thing that is created in place.
      return {"it cannot be moved there", ""};
  }
}

}  // namespace umwelt::bulk
