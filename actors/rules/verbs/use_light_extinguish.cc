#include <utility>

#include "actors/rules/place/context/ambience.h"
#include "actors/rules/place/life/timed_states.h"
#include "actors/rules/verbs/verb_rules.h"
namespace umwelt::verbs {
namespace {

void SendSignal(const VerbContext& context, const v1::Use& use) {
  v1::PlaceMessage message;
  v1::Signal& signal = *message.mutable_signal() = use.signal();
  if (use.speaks()) signal.set_words(context.command.words);
  switch (use.where()) {
    case v1::Use::WHERE_PLACE:
      return context.place.Send(PlaceId(use.place()), std::move(message));
    case v1::Use::WHERE_EVERYWHERE:
      signal.set_everywhere(true);
      return context.place.Send(kEveryPlace, std::move(message));
    case v1::Use::WHERE_HERE:
      return Broadcast(context.place, signal, nullptr);
    case v1::Use::WHERE_TARGET:
      return Broadcast(context.place, signal, context.target.entity);
    default:
      return Broadcast(context.place, signal, context.object.entity);
  }
}

}  // namespace

VerbResult Light(const VerbContext& context) {
  Entity& lamp = *context.object;
  if (!lamp.kind->lamp().flame())
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot light {}.", context.object);
  if (GlowOf(*lamp.kind, lamp.state) > 0)
    return Refuse(v1::OUTCOME_ALREADY_SO, "It is already alight.");
  if (IsBurntOut(*lamp.kind, lamp.state))
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "There is nothing left to burn.");
  SetAlight(context.place, lamp, true);
  EmitVerb(context, &lamp);
  return Answer{};
}

VerbResult Extinguish(const VerbContext& context) {
  Entity& lamp = *context.object;
  if (!lamp.kind->lamp().flame())
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot put out {}.", context.object);
  if (GlowOf(*lamp.kind, lamp.state) == 0)
    return Refuse(v1::OUTCOME_ALREADY_SO, "It is not alight.");
  // Emitted first, while there is still light to see it by.
  EmitVerb(context, &lamp);
  SetAlight(context.place, lamp, false);
  return Answer{};
}

VerbResult Use(const VerbContext& context) {
  if (!context.object->kind->has_use()) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot think how to use {}.", context.object);
  }
  const v1::Use& use = context.object->kind->use();
  const bool thrown = use.where() == v1::Use::WHERE_TARGET;
  if (!use.speaks() && !context.command.words.empty()) {
    return Refuse(v1::OUTCOME_NOT_PERCEIVED, "You find no such thing to use {} on.",
                  context.object);
  }
  if ((thrown && !context.target) || (use.speaks() && context.command.words.empty())) {
    return Refuse(v1::OUTCOME_BAD_SYNTAX, R"(Try "use <thing>{}{}".)", thrown ? " on <target>" : "",
                  use.speaks() ? " <words>" : "");
  }

  // A ventriloquist is not seen to speak.
  if (thrown) {
    EmitFelt(context.place,
             {.verb = "use", .subject = &context.actor, .object = context.object.entity});
  } else {
    EmitVerb(context, context.object.entity, context.target.entity);
  }
  if (use.has_signal()) SendSignal(context, use);
  if (!use.influence().empty()) {
    ApplyInfluence(context.place, context.target ? *context.target : context.actor, use.influence(),
                   Millis(use.influence_ms()));
  }
  return Answer{};
}

}  // namespace umwelt::verbs
