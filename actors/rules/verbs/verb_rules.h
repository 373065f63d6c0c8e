// The rule of each verb, by the file that has it.
#pragma once

#include <optional>

#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/verbs/verb_context.h"

namespace umwelt::verbs {

inline Answer NotCarried(const NamedEntity& thing) {
  return Refuse(v1::OUTCOME_NOT_CARRIED, "You are not carrying {}.", thing);
}

inline Answer CannotMove() { return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot move."); }

inline std::optional<v1::Rapport> RapportOf(const ResolvedCommand& command) {
  if (!command.brain_intent.intimacy) return std::nullopt;
  v1::Rapport rapport;
  rapport.set_intimacy(*command.brain_intent.intimacy);
  if (const v1::Opportunity* opportunity = command.brain_intent.opportunity) {
    if (opportunity->has_effect()) *rapport.mutable_effect() = opportunity->effect();
    rapport.set_lasts_ms(opportunity->lasts_ms());
  }
  return rapport;
}

// The command, just as it was given, for others to perceive.
inline Action ActionOf(const VerbContext& context) {
  return {.verb = context.command.verb->name,
          .subject = &context.actor,
          .object = context.object.entity,
          .target = context.target.entity,
          .words = context.command.words,
          .rapport = RapportOf(context.command)};
}

// looking.cc
VerbResult LookThroughExit(const VerbContext& context);
Answer DescribeExitView(const CommandIntent& intent, const EntityContext& self);
Answer Examine(const CommandIntent& intent, const EntityContext& self);
Answer Look(const CommandIntent& intent, const EntityContext& self);
Answer Inventory(const CommandIntent& intent, const EntityContext& self);

// help.cc
Answer Help(const CommandIntent& intent, const EntityContext& self);

// sensing.cc
VerbResult TouchOrTaste(const VerbContext& context);
Answer UseSense(const CommandIntent& intent, const EntityContext& self);
Answer Focus(const CommandIntent& intent, const EntityContext& self);
Answer SetSense(const CommandIntent& intent, const EntityContext& self);
Answer Recall(const CommandIntent& intent, const EntityContext& self);
Answer Name(const CommandIntent& intent, const EntityContext& self);

// using.cc
VerbResult Light(const VerbContext& context);
VerbResult Extinguish(const VerbContext& context);
VerbResult Use(const VerbContext& context);

// moving.cc
VerbResult Go(const VerbContext& context);
VerbResult Walk(const VerbContext& context);

// speaking.cc
VerbResult Say(const VerbContext& context);
VerbResult Whisper(const VerbContext& context);
VerbResult Shout(const VerbContext& context);
VerbResult Emote(const VerbContext& context);
VerbResult Introduce(const VerbContext& context);
VerbResult Threaten(const VerbContext& context);

// conversing.cc
VerbResult Ask(const VerbContext& context);
VerbResult Tell(const VerbContext& context);
VerbResult Order(const VerbContext& context);

// living.cc
VerbResult Attack(const VerbContext& context);
VerbResult Graze(const VerbContext& context);
VerbResult Grow(const VerbContext& context);
VerbResult Seed(const VerbContext& context);
VerbResult Mate(const VerbContext& context);
VerbResult Perish(const VerbContext& context);

// handling.cc
VerbResult Take(const VerbContext& context);
Answer FeelTaken(const CommandIntent& intent, const EntityContext& self);
VerbResult Drop(const VerbContext& context);
VerbResult Give(const VerbContext& context);
VerbResult Put(const VerbContext& context);
VerbResult Wear(const VerbContext& context);
VerbResult Remove(const VerbContext& context);
VerbResult Eat(const VerbContext& context);

// pushing.cc
VerbResult Push(const VerbContext& context);

// pouring.cc
VerbResult Pour(const VerbContext& context);
VerbResult Fill(const VerbContext& context);
VerbResult Drink(const VerbContext& context);

// seating.cc
VerbResult Sit(const VerbContext& context);
VerbResult Stand(const VerbContext& context);
// Gets the actor up, if it is sitting.
void StandUp(const VerbContext& context);

// preferences.cc
VerbResult StoreUnits(const VerbContext& context);
Answer AdoptUnits(const CommandIntent& intent, const EntityContext& self);

// opening.cc: open, close, lock and unlock.
VerbResult OpenOrClose(const VerbContext& context);

}  // namespace umwelt::verbs
