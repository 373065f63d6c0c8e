#include "actors/rules/mind/catalog.h"

#include <array>

namespace umwelt {

std::span<const LoopSpec> LoopCatalog() {
  using enum LoopSetting::Type;
  static constexpr std::array<LoopSetting, 4> kWander = {{{"every", kDuration, 20},
                                                          {"roam", kChance, 0.5},
                                                          {"stay_in_region", kSwitch, 0},
                                                          {"weight", kNumber, 1}}};
  static constexpr std::array<LoopSpec, 1> kLoops = {{{"wander", kWander}}};
  return kLoops;
}

}  // namespace umwelt
