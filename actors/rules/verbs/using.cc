#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/context/ambience.h"
#include "actors/rules/place/life/timed_states.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

void SendSignal(const Deed& deed, const v1::Use& use) {
  v1::PlaceMessage message;
  v1::Signal& signal = *message.mutable_signal() = use.signal();
  if (use.speaks()) signal.set_words(deed.act.words);
  switch (use.where()) {
    case v1::Use::WHERE_PLACE:
      return deed.site.Send(PlaceId(use.place()), std::move(message));
    case v1::Use::WHERE_EVERYWHERE:
      signal.set_everywhere(true);
      return deed.site.Send(kEveryPlace, std::move(message));
    case v1::Use::WHERE_HERE:
      return Broadcast(deed.site, signal, nullptr);
    case v1::Use::WHERE_TARGET:
      return Broadcast(deed.site, signal, deed.target.entity);
    default:
      return Broadcast(deed.site, signal, deed.object.entity);
  }
}

}  // namespace

Verdict Light(const Deed& deed) {
  Entity& lamp = *deed.object;
  if (!lamp.kind->lamp().flame())
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot light {}.", deed.object);
  if (GlowOf(*lamp.kind, lamp.state) > 0)
    return Refuse(v1::OUTCOME_ALREADY_SO, "It is already alight.");
  if (IsBurntOut(*lamp.kind, lamp.state))
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "There is nothing left to burn.");
  SetAlight(deed.site, lamp, true);
  Show(deed.site, {.verb = "light", .subject = &deed.actor, .object = &lamp});
  return Answer{};
}

Verdict Extinguish(const Deed& deed) {
  Entity& lamp = *deed.object;
  if (!lamp.kind->lamp().flame())
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot put out {}.", deed.object);
  if (GlowOf(*lamp.kind, lamp.state) == 0)
    return Refuse(v1::OUTCOME_ALREADY_SO, "It is not alight.");
  // It is seen by the last of the light.
  Show(deed.site, {.verb = "extinguish", .subject = &deed.actor, .object = &lamp});
  SetAlight(deed.site, lamp, false);
  return Answer{};
}

Verdict Use(const Deed& deed) {
  if (!deed.object->kind->has_use()) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot think how to use {}.", deed.object);
  }
  const v1::Use& use = deed.object->kind->use();
  const bool thrown = use.where() == v1::Use::WHERE_TARGET;
  if (!use.speaks() && !deed.act.words.empty()) {
    return Refuse(v1::OUTCOME_NOT_PERCEIVED, "You find no such thing to use {} on.", deed.object);
  }
  if ((thrown && !deed.target) || (use.speaks() && deed.act.words.empty())) {
    return Refuse(v1::OUTCOME_BAD_SYNTAX, R"(Try "use <thing>{}{}".)", thrown ? " on <target>" : "",
                  use.speaks() ? " <words>" : "");
  }

  // A ventriloquist is not seen to speak.
  const Action action{.verb = "use", .subject = &deed.actor, .object = deed.object.entity};
  if (thrown) {
    Feel(deed.site, action);
  } else {
    Show(deed.site, {action.verb, action.subject, action.object, deed.target.entity});
  }
  if (use.has_signal()) SendSignal(deed, use);
  if (!use.influence().empty()) {
    LayInfluence(deed.site, deed.target ? *deed.target : deed.actor, use.influence(),
                 Millis(use.influence_ms()));
  }
  return Answer{};
}

}  // namespace umwelt::verbs
