// Reads a Lua function's arguments as references in the current ScriptTransaction.
#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/script_transaction.h"

namespace umwelt::scripting {

using EntityRef = ScriptTransaction::EntityRef;

inline constexpr char kEntityType[] = "entity";

// In entity_methods.cc.
const luaL_Reg* EntityMethods();

inline ScriptTransaction& TransactionOf(lua_State* lua) {
  ScriptTransaction* transaction = ContextOf(lua).transaction;
  if (transaction == nullptr)
    Raise(lua, "this is only for verbs and reactions; a mind has just its percepts and memories");
  return *transaction;
}

inline const World& WorldOf(lua_State* lua) { return TransactionOf(lua).place().world(); }

inline EntityRef& RefAt(lua_State* lua, int index) {
  const int number = ReferenceAt(lua, index, kEntityType);
  if (number == ScriptTransaction::kPlace && TransactionOf(lua).service() != nullptr)
    Raise(lua, "a service is in no Place, so it has no `here`");
  return TransactionOf(lua)[number];
}

inline EntityRef& EntityAt(lua_State* lua, int index) {
  EntityRef& ref = RefAt(lua, index);
  if (ref.entity == nullptr) Raise(lua, "this is for an entity, and not for the Place");
  return ref;
}

inline EntityRef& RequirePresent(lua_State* lua, EntityRef& ref) {
  if (ref.gone && ref.entity->owner != nullptr)
    Raise(lua, "that {} is beyond a border, so send it a message", ref.entity->kind->key());
  if (ref.gone) Raise(lua, "that {} is no longer here", ref.entity->kind->key());
  return ref;
}

// Raises an error unless the script may now change `ref`, or emit a stimulus from it.
inline ScriptTransaction& BeginChange(lua_State* lua, EntityRef& ref) {
  ScriptTransaction& transaction = TransactionOf(lua);
  if (transaction.mode() == ScriptTransaction::Mode::kReadOnly)
    Raise(lua, "`before`, `tries` and `describe` can only look; make changes in `after`");
  if (transaction.changes() >= kMaxChanges)
    Raise(lua, "it makes more than {} changes", kMaxChanges);
  RequirePresent(lua, ref);
  return transaction;
}

inline ScriptTransaction& BeginRowChange(lua_State* lua, EntityRef& ref) {
  if (ref.entity != nullptr && ref.entity->exit != nullptr)
    Raise(lua, "a door keeps nothing but its state; use a property or a timer of `here`");
  return BeginChange(lua, ref);
}

inline void RefuseIf(lua_State* lua, std::optional<Answer> refusal) {
  if (refusal) Sandbox::Of(lua).Refuse(lua, *std::move(refusal));
}

inline std::string_view PhraseOf(const EntityRef& ref) {
  return ref.entity == nullptr ? "this place" : ref.phrase.empty() ? "something" : ref.phrase;
}

template <typename Entry>
const Entry& RequireKnown(lua_State* lua, const Entry* entry, std::string_view type,
                          std::string_view key) {
  if (entry == nullptr) Raise(lua, "the world has no {} \"{}\"", type, key);
  return *entry;
}

inline const v1::Kind& KindAt(lua_State* lua, int index) {
  const std::string_view key = TextAt(lua, index, "a kind");
  return RequireKnown(lua, WorldOf(lua).FindKind(key), "kind", key);
}

}  // namespace umwelt::scripting
