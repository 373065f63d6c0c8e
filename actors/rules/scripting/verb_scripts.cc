#include "actors/rules/scripting/verb_scripts.h"

#include <utility>
#include <vector>

#include "actors/rules/scripting/script_transaction.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/reactions.h"
#include "actors/rules/scripting/scripts.h"
#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::scripting {
namespace {

using enum Draft::Licence;

enum class Role { kActor, kObject, kTarget, kPlace };

struct Cue {
  Role role;
  const Handler* handler;
};

Entity* EntityIn(const Deed& deed, Role role) {
  return role == Role::kActor    ? &deed.actor
         : role == Role::kObject ? deed.object.entity
         : role == Role::kTarget ? deed.target.entity
                                 : nullptr;
}

std::vector<Cue> CuesOf(const Deed& deed, Trigger trigger) {
  const Scripts& scripts = *deed.site.world.scripts();
  std::vector<Cue> cues;
  for (const Role role : {Role::kActor, Role::kObject, Role::kTarget, Role::kPlace}) {
    const Entity* entity = EntityIn(deed, role);
    if ((role == Role::kActor) != (trigger == Trigger::kTries) ||
        (role != Role::kPlace && entity == nullptr)) {
      continue;
    }
    for (const Reaction* reaction : entity != nullptr ? scripts.ReactionsOf(*entity->kind)
                                                      : scripts.ReactionsOf(deed.site.place)) {
      if (reaction->trigger == trigger && reaction->name == deed.act.verb->name)
        cues.push_back({role, &reaction->handler});
    }
  }
  return cues;
}

void PushAct(lua_State* lua, const Deed& deed) {
  lua_createtable(lua, 0, 4);
  SetText(lua, "verb", deed.act.verb->name);
  SetText(lua, "words", deed.act.words);
  SetEntity(lua, "actor", &deed.actor);
  SetEntity(lua, "object", deed.object.entity);
  SetEntity(lua, "target", deed.target.entity);
}

// Leaves the changes in the draft. A reaction has a `role`, and gets its owner first.
Answer Rehearse(const Deed& deed, const Handler& handler, std::optional<Role> role, Draft& draft) {
  Answer answer;
  const auto stop = deed.site.world.scripts()->Run(handler, ContextFor(draft), [&](lua_State* lua) {
    if (role) PushEntity(lua, EntityIn(deed, *role));
    PushAct(lua, deed);
    lua_call(lua, role ? 2 : 1, 1);
    if (draft.licence() == kChange) {
      answer.message = MessageAt(lua, -1);
    } else if (!lua_isnil(lua, -1)) {
      Raise(lua, "what `before` and `tries` return has no effect; call refuse to refuse");
    }
  });
  return stop.value_or(answer);
}

Answer React(const Deed& deed, const Cue& cue, Draft::Licence licence) {
  Draft draft(deed.site, licence, &deed);
  Answer answer = Rehearse(deed, *cue.handler, cue.role, draft);
  if (answer.outcome == v1::OUTCOME_OK) draft.Apply();
  return answer;
}

// The verb, or any reaction, may take its object or its target away.
Verdict RunThenReact(const Deed& deed, const std::vector<Cue>& cues, const auto& rule) {
  StandIn object(deed.object.entity);
  StandIn target(deed.target.entity);
  Verdict verdict = rule();
  auto* answer = std::get_if<Answer>(&verdict);
  if (answer != nullptr ? answer->outcome != v1::OUTCOME_OK
                        : !std::holds_alternative<Slay>(verdict))
    return verdict;
  for (const Cue& cue : cues) {
    Deed since = deed;
    since.object.entity = object.In(deed.site);
    since.target.entity = target.In(deed.site);
    const Answer more = React(since, cue, kChange);
    const bool told = more.outcome == v1::OUTCOME_OK || more.outcome == v1::OUTCOME_REFUSED;
    if (answer == nullptr || !told || more.message.empty()) continue;
    answer->message += (answer->message.empty() ? "" : "\n") + more.message;
  }
  return verdict;
}

}  // namespace

Verdict RunVerb(const Deed& deed) {
  const VerbScript& verb = *deed.site.world.scripts()->FindVerb(deed.act.verb->name);
  Draft draft(deed.site, kChange, &deed);
  Answer answer = Rehearse(deed, verb.run, std::nullopt, draft);
  if (answer.outcome != v1::OUTCOME_OK) return answer;
  draft.Undo();
  if (!verb.narration.empty() && !draft.HasShown(verb.name)) {
    Action action = verbs::ActionOf(deed);
    if (!verb.speech) action.words.clear();
    Show(deed.site, action);
  }
  draft.Apply();
  return answer;
}

Verdict RunWithReactions(const Deed& deed) {
  // Once another Place has been asked, it may have done its part.
  for (const Trigger trigger : {Trigger::kTries, Trigger::kBefore}) {
    for (const Cue& cue : deed.reply == nullptr ? CuesOf(deed, trigger) : std::vector<Cue>()) {
      if (Answer answer = React(deed, cue, kLook); answer.outcome != v1::OUTCOME_OK) return answer;
    }
  }
  const auto rule = [&]() -> Verdict {
    const std::vector<Cue> instead = CuesOf(deed, Trigger::kInstead);
    return instead.empty() ? deed.act.verb->rule(deed) : React(deed, instead.front(), kChange);
  };
  const std::vector<Cue> after = CuesOf(deed, Trigger::kAfter);
  return after.empty() ? rule() : RunThenReact(deed, after, rule);
}

}  // namespace umwelt::scripting
