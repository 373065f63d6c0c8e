// The rules of the built-in verbs, and their shared helpers.
#pragma once

#include <optional>
#include <string>

#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/context/spots.h"
#include "actors/rules/verbs/verb_context.h"

namespace umwelt::verbs {

inline Answer NotCarried(const NamedEntity& thing) {
  return Refuse(v1::OUTCOME_NOT_CARRIED, "You are not carrying {}.", thing);
}

inline Answer CannotMove() { return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot move."); }

// Says nothing of what is in the way, which may not have been perceived.
template <typename Phrase>
Answer CannotGetAt(const Phrase& what) {
  return Refuse(v1::OUTCOME_OUT_OF_REACH, "You cannot get at {}.", what);
}

inline std::string ExitPhrase(const v1::Exit& exit) {
  const bool vertical = exit.direction() == "up" || exit.direction() == "down";
  return vertical ? "the way " + exit.direction() : fmt::format("the {} exit", exit.direction());
}

inline std::optional<Answer> CheckDistance(const VerbContext& context, const NamedEntity& other,
                                           double metres) {
  if (context.place.MetresBetween(context.actor, *other) > metres)
    return Refuse(v1::OUTCOME_OUT_OF_REACH, "{} is too far away. Walk to it first.", other);
  if (!CanTouch(context.place, context.actor, *other)) return CannotGetAt(other);
  return std::nullopt;
}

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

// Shows the actor performing the command's verb on `object`.
inline void EmitVerb(const VerbContext& context, Entity* object, Entity* target = nullptr) {
  EmitVisible(context.place, {context.command.verb->name, &context.actor, object, target});
}

// For `go`. Sets the actor walking if it is not yet at the exit. Nothing if Go is to decide.
std::optional<Answer> ApproachExit(const VerbContext& context);

// The function types of Verb::place_rule and Verb::entity_rule.
using PlaceRule = VerbResult(const VerbContext& context);
using EntityRule = Answer(const CommandIntent& intent, const EntityContext& self);

// Each line declares functions of one file, which is named after its verbs.
PlaceRule Ask, Tell, Order, Talk;
PlaceRule Attack, Graze, Mate, Grow, Seed, Perish;
PlaceRule Eat, Drink, Pour, Fill;
PlaceRule Go, Walk;
PlaceRule Greet;
EntityRule Follow;
PlaceRule OpenOrClose;
PlaceRule Push;
PlaceRule Say, Shout, Whisper, Emote, Introduce, Threaten;
PlaceRule Sit, Stand;
PlaceRule Stop, Face;
PlaceRule Use, Light, Extinguish;
EntityRule Help;
EntityRule Map;

PlaceRule TouchOrTaste;
EntityRule UseSense, Focus, SetSense, Recall, Name;

PlaceRule LookThroughExit;
EntityRule DescribeExitView, Look, Examine, Inventory;

PlaceRule Take, Drop, Give, Put, Wear, Remove;
EntityRule FeelTaken;

PlaceRule StoreUnits;
EntityRule AdoptUnits;

}  // namespace umwelt::verbs
