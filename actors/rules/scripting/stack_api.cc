#include "actors/rules/scripting/stack_api.h"

#include <algorithm>
#include <cmath>

#include "actors/rules/bulk/counts.h"
#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/scripting/entity_api.h"

namespace umwelt::scripting {
namespace {

// Several stacks may have more than one can. Up to this, a float is exact.
constexpr uint64_t kMaxCountTaken = uint64_t{1} << 53;

uint64_t WholeCountAt(lua_State* lua, int index, uint64_t least, uint64_t most) {
  const double number =
      NumberAt(lua, index, "a count", static_cast<double>(least), static_cast<double>(most));
  if (number != std::floor(number)) Raise(lua, "a count must be a whole number, not {}", number);
  return static_cast<uint64_t>(number);
}

uint64_t TotalCount(const std::vector<Entity*>& entities) {
  uint64_t total = 0;
  for (const Entity* entity : entities) total += entity->count();
  return total;
}

// It gives no number, and does not name the holder, since the actor may perceive neither.
void RefuseTooFew(lua_State* lua, const v1::Kind& kind, bool own) {
  RefuseIf(lua, Refuse(v1::OUTCOME_NOT_ENOUGH, "{} not {}enough {}.", own ? "You do" : "There are",
                       own ? "have " : "", PluralOf(kind)));
}

// A world in which nothing stacks may be older than stacks, and may keep anything under `count`.
bool HasBuiltInCount(lua_State* lua, const Entity& entity) {
  if (entity.stack()) return true;
  const auto& kinds = WorldOf(lua).content().kinds();
  const auto stacking = std::ranges::find_if(kinds, &v1::Kind::stacks);
  constexpr int kKindsPerInstruction = 8;
  Charge(lua, (stacking - kinds.begin()) / kKindsPerInstruction);
  return stacking != kinds.end();
}

int HolderCountOf(lua_State* lua) {
  const EntityRef& holder = RefAt(lua, 1);
  lua_pushinteger(
      lua, static_cast<lua_Integer>(TotalCount(EntitiesWithin(lua, holder, &KindAt(lua, 2)))));
  return 1;
}

int HolderTake(lua_State* lua) {
  const EntityRef& holder = RefAt(lua, 1);
  const v1::Kind& kind = KindAt(lua, 2);
  uint64_t wanted = WholeCountAt(lua, 3, 0, kMaxCountTaken);
  const std::vector<Entity*> all = EntitiesWithin(lua, holder, &kind);
  if (TotalCount(all) < wanted) RefuseTooFew(lua, kind, holder.phrase == "you");
  ScriptTransaction& transaction = TransactionOf(lua);
  std::vector<Entity*> taken;
  for (Entity* entity : all) {
    if (wanted == 0) break;
    if (entity->count() > wanted) {
      EntityRef& stack = transaction[transaction.AddRef(entity)];
      entity = transaction[BeginCreation(lua, stack).Split(stack, wanted)].entity;
    }
    wanted -= entity->count();
    taken.push_back(entity);
  }
  return PushEntities(lua, taken);
}

int StackSplit(lua_State* lua) {
  EntityRef& stack = RequirePresent(lua, EntityAt(lua, 1));
  const uint64_t count = WholeCountAt(lua, 2, 1, kMaxCountTaken);
  if (count > stack.entity->count()) RefuseTooFew(lua, *stack.entity->kind, false);
  if (count == stack.entity->count()) {
    lua_pushvalue(lua, 1);
  } else {
    PushReference(lua, kEntityType, BeginCreation(lua, stack).Split(stack, count));
  }
  return 1;
}

}  // namespace

uint64_t CountAt(lua_State* lua, int index) { return WholeCountAt(lua, index, 0, kMaxStackCount); }

bool PushStackField(lua_State* lua, const EntityRef& ref, std::string_view name) {
  if (name == "count_of") {
    lua_pushcfunction(lua, HolderCountOf);
  } else if (name == "take") {
    lua_pushcfunction(lua, HolderTake);
  } else if (name == "split" && ref.entity != nullptr) {
    lua_pushcfunction(lua, StackSplit);
  } else if (name == "count" && ref.entity != nullptr && HasBuiltInCount(lua, *ref.entity)) {
    lua_pushinteger(lua, static_cast<lua_Integer>(ref.entity->count()));
  } else {
    return false;
  }
  return true;
}

bool AssignStackField(lua_State* lua, EntityRef& ref, std::string_view name) {
  if (name != "count" || ref.entity == nullptr || !HasBuiltInCount(lua, *ref.entity)) return false;
  const Entity& entity = *ref.entity;
  if (!entity.stack() && lua_type(lua, 3) != LUA_TNUMBER) return false;
  const uint64_t count = CountAt(lua, 3);
  ScriptTransaction& transaction = BeginChange(lua, ref);
  if (count == entity.count()) return true;
  // A script that resets a counter on a lever or a creature does not mean to destroy it.
  if (count > entity.count() ? !entity.kind->stacks()
                             : !entity.stack() && !entity.kind->portable()) {
    Raise(lua, "\"{}\" does not stack; to keep a `count` of your own, list it under `properties`",
          entity.kind->key());
  }
  if (count == 0) {
    RefuseIf(lua, transaction.CheckRemoval(ref));
    transaction.Destroy(ref);
    return true;
  }
  if (count > entity.count()) {
    EntityRef& more = transaction[transaction.CreateDetached(*entity.kind, count - entity.count())];
    more.phrase = ref.phrase;
    more.gone = true;
    RefuseIf(lua, transaction.CheckMove(more, transaction[transaction.AddRef(entity.holder)]));
  }
  transaction.SetCount(ref, count);
  return true;
}

}  // namespace umwelt::scripting
