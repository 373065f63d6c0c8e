// What a Place sends to the senses within it. None of it changes once made, so it is all shared.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "actors/rules/core/nutrition.h"
#include "actors/rules/stimuli/burst.h"
#include "actors/rules/stimuli/media.h"
#include "actors/rules/stimuli/opportunity_list.h"
#include "actors/rules/stimuli/snapshot.h"
#include "umwelt/v1/command.pb.h"
#include "umwelt/v1/peer.pb.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt {

// One message from a Place to one listener.
struct StimulusBatch {
  // The listener's own handle. A new one means that it has entered a Place, and not by a border.
  Handle self = Handle::kNone;
  // The Place's time. What moves is perceived where it was then, and never by guessing ahead.
  Time time;
  std::shared_ptr<const StimulusSnapshot> snapshot;
  // The listener's outermost holder, or itself, with all that is in that. Null if it is alone.
  std::shared_ptr<const Sources> at_hand;
  std::vector<std::shared_ptr<const Burst>> bursts;
  // If another batch is sure to come, as it is while anything moves: by when. Until then the
  // listener may put off what is far away.
  std::optional<Time> next;
  // Unless this is zero, the Place leaves out the strides before `next`, which would be this far
  // apart. The listener asks for the first one that it needs.
  Millis skipped_stride{0};
  // The batch has come early for the sake of its bursts, so the rest may wait for the next.
  bool early = false;
  // The result of the listener's own command, and what it saw if it looked through an exit.
  std::optional<v1::Result> result;
  std::shared_ptr<const v1::Glimpse> glimpse;
  // The echo of the listener's latest steering input.
  std::shared_ptr<const v1::Percept> steered;
  // The listener has walked into this exit, and is to give the command that takes it.
  const v1::Exit* exit_to_take = nullptr;
  // The same for a border that it has walked over. See kStepOver.
  bool step_over = false;
  // The listener's brain is to run a cycle.
  bool think = false;
  OpportunityList opportunities;
  Nutrition nutrition;
};

}  // namespace umwelt
