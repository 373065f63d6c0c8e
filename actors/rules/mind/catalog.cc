#include "actors/rules/mind/catalog.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

#include "actors/rules/mind/loops.h"

namespace umwelt {
namespace {

using enum LoopSetting::Type;

constexpr std::array<LoopSetting, 4> kWanderSettings = {{{"every", kDuration, 20},
                                                         {"roam", kChance, 0.5},
                                                         {"stay_in_region", kSwitch, 0},
                                                         {"weight", kNumber, 1}}};

constexpr std::array<LoopSpec, 1> kLoops = {{{"wander", kWanderSettings, MakeWanderLoop}}};

Loop MakeLoop(const v1::LoopPlan& plan) {
  const auto* spec = std::ranges::find(kLoops, plan.name(), &LoopSpec::name);
  if (spec == kLoops.end()) throw std::out_of_range("no loop is called " + plan.name());
  return spec->make({*spec, plan});
}

}  // namespace

std::span<const LoopSpec> LoopCatalog() { return kLoops; }

double LoopSettings::operator[](std::string_view name) const {
  for (const v1::Property& setting : plan_.settings()) {
    if (setting.name() == name) return setting.number();
  }
  for (const LoopSetting& setting : spec_.settings) {
    if (setting.name == name) return setting.fallback;
  }
  throw std::out_of_range(plan_.name() + " has no setting called " + std::string(name));
}

Brain MakeBrain(const v1::BrainPlan& plan) {
  Brain brain;
  for (const v1::LoopPlan& loop : plan.left()) brain.Add(Side::kLeft, MakeLoop(loop));
  for (const v1::LoopPlan& loop : plan.right()) brain.Add(Side::kRight, MakeLoop(loop));
  return brain;
}

}  // namespace umwelt
