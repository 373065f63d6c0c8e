#include "actors/rules/scripting/verb_scripts.h"

#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "actors/rules/scripting/data_api.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/owners.h"
#include "actors/rules/scripting/points.h"
#include "actors/rules/scripting/reactions.h"
#include "actors/rules/scripting/script_transaction.h"
#include "actors/rules/verbs/verb_rules.h"
#include "actors/rules/verbs/verb_table.h"

namespace umwelt::scripting {
namespace {

using enum ScriptTransaction::Mode;

enum class Participant { kActor, kObject, kTarget, kPlace };
using enum Participant;

struct MatchedReaction {
  Participant owner;
  const LuaFunction* handler;
  // The verb that it was declared for.
  std::string_view verb;
};

Entity* EntityIn(const VerbContext& context, Participant owner) {
  return owner == kActor    ? &context.actor
         : owner == kObject ? context.object.entity
         : owner == kTarget ? context.target.entity
                            : nullptr;
}

std::vector<MatchedReaction> FindReactions(const VerbContext& context, Trigger trigger) {
  std::vector<MatchedReaction> reactions;
  for (const Participant owner : {kActor, kObject, kTarget, kPlace}) {
    const Entity* entity = EntityIn(context, owner);
    if ((owner == kActor) != (trigger == Trigger::kTries) ||
        (owner != kPlace && entity == nullptr) ||
        (entity != nullptr && entity->owner != nullptr && trigger != Trigger::kBefore)) {
      continue;
    }
    std::string_view verb = context.command.verb->name;
    std::vector<const LuaFunction*> handlers = HandlersOf(context.place, entity, trigger, verb);
    // Otherwise running would get round a rule against walking.
    if (handlers.empty() && IsWayOfWalking(*context.command.verb)) {
      verb = "walk";
      handlers = HandlersOf(context.place, entity, trigger, verb);
    }
    for (const LuaFunction* handler : handlers) reactions.push_back({owner, handler, verb});
  }
  return reactions;
}

// A ghost cannot run such a handler, which may change its owner. One can always walk to it.
bool HasOwnSay(const PlaceContext& place, const Verb& verb, const Entity& named) {
  return !IsWayOfWalking(verb) &&
         (!HandlersOf(place, &named, Trigger::kInstead, verb.name).empty() ||
          !HandlersOf(place, &named, Trigger::kAfter, verb.name).empty());
}

void PushCommand(lua_State* lua, const VerbContext& context, std::string_view verb) {
  lua_createtable(lua, 0, 4);
  SetText(lua, "verb", verb);
  SetText(lua, "words", context.command.words);
  SetEntity(lua, "actor", &context.actor);
  SetEntity(lua, "object", context.object.entity);
  SetEntity(lua, "target", context.target.entity);
  if (context.command.data != nullptr) {
    PushData(lua, *context.command.data);
    lua_setfield(lua, -2, "data");
  }
  if (const std::optional<Vec>& spot = context.command.position) SetPoint(lua, *spot);
}

// Does not apply the transaction. A reaction has an `owner`, which is its first argument.
Answer CallHandler(const VerbContext& context, const LuaFunction& handler, std::string_view verb,
                   std::optional<Participant> owner, ScriptTransaction& transaction) {
  Answer answer;
  const auto stop = transaction.Run(handler, [&](lua_State* lua) {
    if (owner) PushEntity(lua, EntityIn(context, *owner));
    PushCommand(lua, context, verb);
    lua_call(lua, owner ? 2 : 1, 2);
    if (transaction.mode() == kReadWrite) {
      answer.message = MessageAt(lua, lua_gettop(lua) - 1);
      answer.data = ResultDataAt(lua, lua_gettop(lua));
    } else if (!lua_isnil(lua, -2)) {
      Raise(lua, "what `before` and `tries` return has no effect; call refuse to refuse");
    }
  });
  return stop.value_or(answer);
}

Answer React(const VerbContext& context, const MatchedReaction& reaction,
             ScriptTransaction::Mode mode) {
  ScriptTransaction transaction(context.place, mode, &context);
  Answer answer =
      CallHandler(context, *reaction.handler, reaction.verb, reaction.owner, transaction);
  if (answer.outcome == v1::OUTCOME_OK) transaction.Apply();
  return answer;
}

// The verb, or any reaction, may take its object or its target away.
VerbResult RunThenReact(const VerbContext& context, const std::vector<MatchedReaction>& reactions,
                        const auto& rule) {
  EntityOrCopy object(context.object.entity);
  EntityOrCopy target(context.target.entity);
  VerbResult result = rule();
  auto* answer = std::get_if<Answer>(&result);
  if (answer != nullptr ? answer->outcome != v1::OUTCOME_OK : !std::holds_alternative<Kill>(result))
    return result;
  for (const MatchedReaction& reaction : reactions) {
    VerbContext updated = context;
    updated.object.entity = object.In(context.place);
    updated.target.entity = target.In(context.place);
    const Answer more = React(updated, reaction, kReadWrite);
    const bool shown = more.outcome == v1::OUTCOME_OK || more.outcome == v1::OUTCOME_REFUSED;
    if (answer == nullptr || !shown || more.message.empty()) continue;
    answer->message += (answer->message.empty() ? "" : "\n") + more.message;
  }
  return result;
}

}  // namespace

VerbResult RunVerb(const VerbContext& context) {
  const VerbScript& verb = *context.place.world().scripts()->FindVerb(context.command.verb->name);
  ScriptTransaction transaction(context.place, kReadWrite, &context);
  Answer answer = CallHandler(context, verb.run, verb.name, std::nullopt, transaction);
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

bool MayChange(const PlaceContext& place, const Verb& verb, const Entity& named) {
  return !IsBuiltIn(verb) || HasOwnSay(place, verb, named);
}

VerbResult RunWithReactions(const VerbContext& context) {
  for (const NamedEntity& named : {context.object, context.target}) {
    if (named && named->owner != nullptr && HasOwnSay(context.place, *context.command.verb, *named))
      return Refuse(v1::OUTCOME_OUT_OF_REACH, "{} is too far away. Walk to it first.", named);
  }
  // `tries` and `before` are skipped once another Place has answered, as it may have done its part.
  for (const Trigger trigger : {Trigger::kTries, Trigger::kBefore}) {
    if (context.reply != nullptr) break;
    for (const MatchedReaction& reaction : FindReactions(context, trigger)) {
      if (Answer answer = React(context, reaction, kReadOnly); answer.outcome != v1::OUTCOME_OK)
        return answer;
    }
  }
  const auto rule = [&]() -> VerbResult {
    const std::vector<MatchedReaction> instead = FindReactions(context, Trigger::kInstead);
    return instead.empty() ? context.command.verb->place_rule(context)
                           : React(context, instead.front(), kReadWrite);
  };
  const std::vector<MatchedReaction> after = FindReactions(context, Trigger::kAfter);
  return after.empty() ? rule() : RunThenReact(context, after, rule);
}

}  // namespace umwelt::scripting
