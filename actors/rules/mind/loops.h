// The loops that builders compose, and how a brain is made from them.
#pragma once

#include <string_view>

#include "actors/rules/mind/brain.h"
#include "actors/rules/mind/catalog.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

Brain MakeBrain(const v1::BrainPlan& plan);

// A loop's settings: the builder's, or else the catalog's.
class LoopSettings {
 public:
  LoopSettings(const LoopSpec& spec, const v1::LoopPlan& plan) : spec_(spec), plan_(plan) {}

  double operator[](std::string_view name) const;

 private:
  const LoopSpec& spec_;
  const v1::LoopPlan& plan_;
};

// Now and then, strolls about the Place or takes an exit that is not shut.
Loop MakeWanderLoop(const LoopSettings& settings);

}  // namespace umwelt
