// A command whose names have been resolved: what an entity asks of its Place.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "actors/rules/commands/brain_intent.h"
#include "actors/rules/commands/portion.h"
#include "actors/rules/core/geometry.h"
#include "actors/rules/core/ids.h"
#include "actors/rules/core/verb.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

struct Scene;

// No rule runs for it. A Place prompts it, once its actor has walked into another Place's plot.
inline const Verb kStepOver{.name = "step over"};

struct Operand {
  Handle handle = Handle::kNone;
  // What the actor calls the thing: "the crusty loaf". A refusal uses no other words for it, and so
  // reveals nothing.
  std::string phrase;
  // The thing's name, as the actor may pass it on to others. Empty if the actor knows none.
  std::string name;
};

struct ResolvedCommand {
  Handle actor = Handle::kNone;
  // Zero for a brain's command.
  uint64_t command_id = 0;
  // The Place has asked for the command, which so has no id and is in no log. See PromptToTake.
  bool prompted = false;
  const Verb* verb = nullptr;
  // More than one for "all".
  std::vector<Operand> objects;
  std::optional<Operand> target;
  std::string words;
  std::optional<Vec> position;
  // As in CommandIntent.
  std::vector<Portion> portions;
  // As in v1::Order, with the Place's handles. Null if it has none.
  std::shared_ptr<const v1::Data> data;
  std::optional<Feeling> emotion;
  BrainIntent brain_intent;
  // A client's log up to the previous command, to be stored with a hard change.
  v1::CommandLog log;
  // More commands wait behind this one, so its result should not wait for a flush.
  bool flush_now = false;
  // What the actor perceived and knew as it gave the command. An answer reveals nothing else.
  std::shared_ptr<const Scene> scene;
};

}  // namespace umwelt
