#include "actors/rules/scripting/verb_scripts.h"

#include <utility>
#include <vector>

#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/reactions.h"
#include "actors/rules/scripting/script_transaction.h"
#include "actors/rules/scripting/scripts.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::scripting {
namespace {

using enum ScriptTransaction::Mode;

enum class Role { kActor, kObject, kTarget, kPlace };

struct Cue {
  Role role;
  const LuaFunction* handler;
};

Entity* EntityIn(const VerbContext& context, Role role) {
  return role == Role::kActor    ? &context.actor
         : role == Role::kObject ? context.object.entity
         : role == Role::kTarget ? context.target.entity
                                 : nullptr;
}

std::vector<Cue> CuesOf(const VerbContext& context, Trigger trigger) {
  const Scripts& scripts = *context.place.world().scripts();
  std::vector<Cue> cues;
  for (const Role role : {Role::kActor, Role::kObject, Role::kTarget, Role::kPlace}) {
    const Entity* entity = EntityIn(context, role);
    if ((role == Role::kActor) != (trigger == Trigger::kTries) ||
        (role != Role::kPlace && entity == nullptr)) {
      continue;
    }
    for (const Reaction* reaction : entity != nullptr
                                        ? scripts.ReactionsOf(*entity->kind)
                                        : scripts.ReactionsOf(context.place.definition())) {
      if (reaction->trigger == trigger && reaction->name == context.command.verb->name)
        cues.push_back({role, &reaction->handler});
    }
  }
  return cues;
}

void PushAct(lua_State* lua, const VerbContext& context) {
  lua_createtable(lua, 0, 4);
  SetText(lua, "verb", context.command.verb->name);
  SetText(lua, "words", context.command.words);
  SetEntity(lua, "actor", &context.actor);
  SetEntity(lua, "object", context.object.entity);
  SetEntity(lua, "target", context.target.entity);
}

// Leaves the changes in the draft. A reaction has a `role`, and gets its owner first.
Answer Rehearse(const VerbContext& context, const LuaFunction& handler, std::optional<Role> role,
                ScriptTransaction& transaction) {
  Answer answer;
  const auto stop =
      context.place.world().scripts()->Run(handler, ContextFor(transaction), [&](lua_State* lua) {
        if (role) PushEntity(lua, EntityIn(context, *role));
        PushAct(lua, context);
        lua_call(lua, role ? 2 : 1, 1);
        if (transaction.mode() == kReadWrite) {
          answer.message = MessageAt(lua, -1);
        } else if (!lua_isnil(lua, -1)) {
          Raise(lua, "what `before` and `tries` return has no effect; call refuse to refuse");
        }
      });
  return stop.value_or(answer);
}

Answer React(const VerbContext& context, const Cue& cue, ScriptTransaction::Mode mode) {
  ScriptTransaction transaction(context.place, mode, &context);
  Answer answer = Rehearse(context, *cue.handler, cue.role, transaction);
  if (answer.outcome == v1::OUTCOME_OK) transaction.Apply();
  return answer;
}

// The verb, or any reaction, may take its object or its target away.
VerbResult RunThenReact(const VerbContext& context, const std::vector<Cue>& cues,
                        const auto& rule) {
  EntityOrCopy object(context.object.entity);
  EntityOrCopy target(context.target.entity);
  VerbResult verdict = rule();
  auto* answer = std::get_if<Answer>(&verdict);
  if (answer != nullptr ? answer->outcome != v1::OUTCOME_OK
                        : !std::holds_alternative<Kill>(verdict))
    return verdict;
  for (const Cue& cue : cues) {
    VerbContext since = context;
    since.object.entity = object.In(context.place);
    since.target.entity = target.In(context.place);
    const Answer more = React(since, cue, kReadWrite);
    const bool told = more.outcome == v1::OUTCOME_OK || more.outcome == v1::OUTCOME_REFUSED;
    if (answer == nullptr || !told || more.message.empty()) continue;
    answer->message += (answer->message.empty() ? "" : "\n") + more.message;
  }
  return verdict;
}

}  // namespace

VerbResult RunVerb(const VerbContext& context) {
  const VerbScript& verb = *context.place.world().scripts()->FindVerb(context.command.verb->name);
  ScriptTransaction transaction(context.place, kReadWrite, &context);
  Answer answer = Rehearse(context, verb.run, std::nullopt, transaction);
  if (answer.outcome != v1::OUTCOME_OK) return answer;
  transaction.Undo();
  if (!verb.narration.empty() && !transaction.HasShown(verb.name)) {
    Action action = verbs::ActionOf(context);
    if (!verb.speech) action.words.clear();
    EmitVisible(context.place, action);
  }
  transaction.Apply();
  return answer;
}

VerbResult RunWithReactions(const VerbContext& context) {
  // Once another Place has been asked, it may have done its part.
  for (const Trigger trigger : {Trigger::kTries, Trigger::kBefore}) {
    for (const Cue& cue :
         context.reply == nullptr ? CuesOf(context, trigger) : std::vector<Cue>()) {
      if (Answer answer = React(context, cue, kReadOnly); answer.outcome != v1::OUTCOME_OK)
        return answer;
    }
  }
  const auto rule = [&]() -> VerbResult {
    const std::vector<Cue> instead = CuesOf(context, Trigger::kInstead);
    return instead.empty() ? context.command.verb->place_rule(context)
                           : React(context, instead.front(), kReadWrite);
  };
  const std::vector<Cue> after = CuesOf(context, Trigger::kAfter);
  return after.empty() ? rule() : RunThenReact(context, after, rule);
}

}  // namespace umwelt::scripting
