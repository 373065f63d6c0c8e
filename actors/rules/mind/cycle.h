// What a feedback loop works with, and what it can propose.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/commands/brain_intent.h"
#include "actors/rules/mind/brain_input.h"
#include "actors/rules/mind/state/memory.h"
#include "actors/rules/mind/state/mind_state.h"

namespace umwelt {

struct Cycle;
struct GoalSelection;

// Whether a condition that a script has declared holds. `object` may be null.
using ScriptCondition = bool (*)(std::string_view name, const Cycle& cycle, const Thing* object);

struct Decision {
  std::string title;
  double weight = 0;
  // Absent to do nothing, or to let the current action continue.
  std::optional<v1::Order> order;
  BrainIntent brain_intent;
  // Called if the decision wins, with the cycle of the side that proposed it.
  std::function<void(const Cycle&)> on_win;
  // If the decision is worth an entry in the chronicle, its text, and the entry that led to it.
  std::string motive;
  uint64_t cause = 0;
  // It is no choice of the creature's, as growing or dying is not. See BrainInput::driven.
  bool involuntary = false;
};

struct Cycle {
  const BrainInput& input;
  Time now;
  // Counts this brain's cycles since its actor started.
  uint64_t number;
  // The time since the last cycle.
  Millis elapsed;
  // The verb of the command that `input.outcome` belongs to.
  std::string_view last_verb;
  Random& random;
  MindState& mind;
  Memory& memory;
  std::vector<Decision>& proposals;
  Memory& other_side;
  // Each loop's latest selection, for operators.
  std::vector<GoalSelection>& selections;
  ScriptCondition script_holds;

  const Scene& scene() const { return *input.scene; }
  const World& world() const { return mind.world; }
  Vec position() const { return scene().self->motion.At(now); }
  double MetresTo(const Thing& thing) const { return Distance(position(), thing.motion.At(now)); }
  // The nearest other thing that stands in the Place, within `metres`, and passes the test.
  const Thing* Nearest(const auto& test,
                       double metres = std::numeric_limits<double>::infinity()) const {
    for (const ThingPtr& thing : scene().things) {
      __builtin_prefetch(&thing->motion);
      __builtin_prefetch(&thing->holder);
      __builtin_prefetch(&thing->remote);
    }
    const Thing* nearest = nullptr;
    for (const ThingPtr& thing : scene().things) {
      if (thing->self || thing->remote || thing->holder != Handle::kNone) continue;
      const double distance = MetresTo(*thing);
      if (distance > metres || !test(*thing)) continue;
      nearest = thing.get();
      metres = distance;
    }
    return nearest;
  }
  // Whether the creature's last command had this verb, and has just succeeded.
  bool Did(std::string_view verb) const {
    return input.outcome == v1::OUTCOME_OK && last_verb == verb;
  }

  void Propose(Decision decision) const { proposals.push_back(std::move(decision)); }
  void Sync(std::string_view path) const { other_side.CopyFrom(memory, path); }
  // Remembers on both sides.
  void Share(std::string_view path, const Value& value) const {
    memory.Set(path, value);
    other_side.Set(path, value);
  }
};

using Loop = std::function<void(const Cycle&)>;

}  // namespace umwelt
