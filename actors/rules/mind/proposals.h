// The commands that loops propose.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "actors/rules/mind/cycle.h"

namespace umwelt {

// Whose proposal it is, and how much it matters.
struct LoopPriority {
  std::string_view loop;
  double weight = 0;

  // "forage: eat", with no order.
  Decision Decide(std::string_view what) const;
};

// `thing`, which may be null, is the object or the target, whichever the verb takes.
Decision Do(const Cycle& cycle, const LoopPriority& priority, const std::string& verb,
            const Thing* thing = nullptr, const std::string& words = "");

Decision SetOut(const Cycle& cycle, const LoopPriority& priority, Vec spot);
// Each of these has no order if the creature is on its way there already.
Decision Approach(const Cycle& cycle, const LoopPriority& priority, const Thing& thing);
Decision WalkTo(const Cycle& cycle, const LoopPriority& priority, Vec spot);

// Whether the creature could take it, and suspects nothing of where it leads.
bool IsOpenTo(const Cycle& cycle, const Way& way);
// Takes it from where the creature stands, first opening its door.
Decision Take(const Cycle& cycle, const LoopPriority& priority, const Way& way);
// Walks to it, and then takes it.
Decision LeaveBy(const Cycle& cycle, const LoopPriority& priority, const Way& way);

// Empty if it is there, or knows none.
KnownRoutes::Route KnownWay(const Cycle& cycle, const v1::Place& goal);

// The next step on the shortest way that it knows, round any Place that it suspects, or else toward
// an exit that it has never tried. Nothing if it is there, has been warned off, or has nowhere left
// to look.
std::optional<Decision> HeadFor(const Cycle& cycle, const LoopPriority& priority,
                                const v1::Place& goal);

// `listener` is null for whoever hears. `source` is the belief that it is passing on, if any.
Decision Say(const Cycle& cycle, const LoopPriority& priority, const Thing* listener,
             v1::Purpose purpose, const v1::Information& meant, const v1::Belief* source = nullptr);

// Proposes to keep still if it is in the middle of a sentence. Returns whether it is.
bool FinishSpeaking(const Cycle& cycle, const LoopPriority& priority);

}  // namespace umwelt
