#include <algorithm>

#include "actors/rules/bulk/fit.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

// A key that is shut away is no use.
bool HoldsKey(const Entity& holder, const std::string& key) {
  return std::ranges::any_of(holder.contents, [&](const Entity* held) {
    return IsA(*held->kind, key) || (!held->shut() && HoldsKey(*held, key));
  });
}

bool HasKey(const Deed& deed) {
  const std::string& key = deed.object->kind->lock_key();
  if (!deed.target) return HoldsKey(deed.actor, key);
  return deed.target->IsWithin(deed.actor) && IsA(*deed.target->kind, key);
}

Answer Explain(const Deed& deed, v1::Outcome outcome) {
  const std::string_view verb = deed.act.verb->name;
  if (outcome == v1::OUTCOME_LOCKED) return Refuse(outcome, "{} is locked.", deed.object);
  if (outcome == v1::OUTCOME_IMPOSSIBLE) return Refuse(outcome, "Close {} first.", deed.object);
  if (outcome == v1::OUTCOME_ALREADY_SO) {
    const char* ending = verb == "open" ? "" : verb == "close" ? "d" : "ed";
    return Refuse(outcome, "{} is already {}{}.", deed.object, verb, ending);
  }
  if (!deed.target) return Refuse(outcome, "You have no key to {}.", deed.object);
  if (deed.target->IsWithin(deed.actor)) return Refuse(outcome, "{} does not fit.", deed.target);
  return NotCarried(deed.target);
}

}  // namespace

Verdict Work(const Deed& deed) {
  const std::string_view verb = deed.act.verb->name;
  Entity& thing = *deed.object;
  v1::Closure closure = thing.state.closure();
  if (closure == v1::CLOSURE_UNSPECIFIED) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot {} {}.", verb, deed.object);
  }
  if (verb.ends_with("lock") && thing.kind->lock_key().empty()) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "{} has no keyhole.", deed.object);
  }

  if (verb == "close" && !thing.shut() && bulk::Protrudes(thing.body)) {
    return Refuse(v1::OUTCOME_TOO_LONG, "Something sticks out of {}.", deed.object);
  }

  const bool owned_elsewhere = thing.exit != nullptr && !OwnsDoor(deed.site, thing);
  if (owned_elsewhere && deed.reply == nullptr) {
    return Consult{RequestFromOwner(deed.site, thing, verb, HasKey(deed))};
  }
  const v1::Outcome outcome =
      owned_elsewhere ? deed.reply->answer() : Operate(verb, HasKey(deed), closure);
  if (outcome != v1::OUTCOME_OK) return Explain(deed, outcome);
  if (!owned_elsewhere) SetClosure(deed.site, thing, closure, verb);
  Show(deed.site, {.verb = verb, .subject = &deed.actor, .object = &thing});
  return Answer{};
}

}  // namespace umwelt::verbs
