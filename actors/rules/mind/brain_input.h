#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "actors/rules/core/nutrition.h"
#include "actors/rules/perception/scene.h"
#include "actors/rules/stimuli/opportunity_list.h"
#include "umwelt/v1/command.pb.h"

namespace umwelt {

// All that a brain is given for one cycle.
struct BrainInput {
  std::shared_ptr<const Scene> scene;
  // What its kind `knows` of itself. Null if nothing.
  std::shared_ptr<const v1::Data> known;
  OpportunityList opportunities;
  // Since the last cycle.
  std::vector<EventPtr> events;
  std::vector<Sensation> noticed;
  // The outcome of the creature's own last command.
  std::optional<v1::Outcome> outcome;
  Nutrition nutrition;
  // A client gives the commands, so the brain chooses only what is involuntary.
  bool driven = false;
};

}  // namespace umwelt
