// The commands that loops propose.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "actors/rules/mind/cycle.h"

namespace umwelt {

// The loop that makes a proposal, and the proposal's weight.
struct LoopPriority {
  std::string_view loop;
  double weight = 0;

  // "forage: eat", with no order.
  Decision Decide(std::string_view what) const;
};

// `thing`, which may be null, is the object or the target, whichever the verb takes.
Decision DoVerb(const Cycle& cycle, const LoopPriority& priority, const std::string& verb,
                const Thing* thing = nullptr, const std::string& words = "");

// Adds a callback for when the decision wins, after any that it has.
void AddOnWin(Decision& decision, std::function<void(const Cycle&)> callback);

bool IsWalking(const Cycle& cycle);
// Whether no cell between the creature and the spot stops a touch.
bool SeemsOpenTo(const Cycle& cycle, Vec spot);

// For these three, `verb` is "walk", "run" or "sneak".
Decision StartWalk(const Cycle& cycle, const LoopPriority& priority, Vec spot,
                   const std::string& verb = "walk");
// Each of these has no order if the creature is on its way there already, or has just found that
// it cannot get there.
Decision Approach(const Cycle& cycle, const LoopPriority& priority, const Thing& thing,
                  const std::string& verb = "walk");
Decision WalkTo(const Cycle& cycle, const LoopPriority& priority, Vec spot,
                const std::string& verb = "walk");

// Whether the creature could take the exit, and does not suspect the Place beyond.
bool CanUseExit(const Cycle& cycle, const Way& way);
// Takes the exit, first opening its door. If it is beyond reach, `go` walks there.
Decision TakeExit(const Cycle& cycle, const LoopPriority& priority, const Way& way);
// Walks to the exit, and then takes it.
Decision LeaveBy(const Cycle& cycle, const LoopPriority& priority, const Way& way);

// Empty if the creature is at `goal`, or knows no route.
KnownRoutes::Route KnownWay(const Cycle& cycle, const v1::Place& goal);

// The next step on the shortest known route that avoids suspect Places, or else toward an untried
// exit. Returns nullopt if the creature is at `goal`, fears it, or has nowhere left to look.
std::optional<Decision> HeadFor(const Cycle& cycle, const LoopPriority& priority,
                                const v1::Place& goal);

// A null `listener` is whoever hears. `source` is the belief that is being passed on, if any.
Decision Say(const Cycle& cycle, const LoopPriority& priority, const Thing* listener,
             v1::Purpose purpose, const v1::Information& meant, const v1::Belief* source = nullptr);

// Proposes to keep still if the creature is in the middle of a sentence. Returns whether it is.
bool FinishSpeaking(const Cycle& cycle, const LoopPriority& priority);

}  // namespace umwelt
