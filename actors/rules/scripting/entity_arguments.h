// A function's arguments, as pieces of the present call's draft.
#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "actors/rules/scripting/script_transaction.h"
#include "actors/rules/scripting/lua/stack.h"

namespace umwelt::scripting {

using Piece = Draft::Piece;

inline constexpr char kEntityType[] = "entity";

// In entity_methods.cc.
const luaL_Reg* EntityMethods();

inline Draft& DraftOf(lua_State* lua) {
  Draft* draft = ContextOf(lua).draft;
  if (draft == nullptr)
    Raise(lua, "this is only for verbs and reactions; a mind has just its percepts and memories");
  return *draft;
}

inline const World& WorldOf(lua_State* lua) { return DraftOf(lua).site().world; }

inline Piece& PieceAt(lua_State* lua, int index) {
  const int number = ReferenceAt(lua, index, kEntityType);
  return DraftOf(lua)[number];
}

inline Piece& EntityAt(lua_State* lua, int index) {
  Piece& piece = PieceAt(lua, index);
  if (piece.entity == nullptr) Raise(lua, "this is for an entity, and not for the Place");
  return piece;
}

inline Piece& Present(lua_State* lua, Piece& piece) {
  if (piece.gone) Raise(lua, "that {} is no longer here", piece.entity->kind->key());
  return piece;
}

// For one that is to be changed, or to give off a stimulus.
inline Draft& Changing(lua_State* lua, Piece& piece) {
  Draft& draft = DraftOf(lua);
  if (draft.licence() == Draft::Licence::kLook)
    Raise(lua, "`before`, `tries` and `describe` can only look; make changes in `after`");
  if (draft.changes() >= kMaxChanges) Raise(lua, "it makes more than {} changes", kMaxChanges);
  Present(lua, piece);
  return draft;
}

inline Draft& ChangingRow(lua_State* lua, Piece& piece) {
  if (piece.entity != nullptr && piece.entity->exit != nullptr)
    Raise(lua, "a door keeps nothing but its state; use a property or a timer of `here`");
  return Changing(lua, piece);
}

inline void Obey(lua_State* lua, std::optional<Answer> refusal) {
  if (refusal) Sandbox::Of(lua).Refuse(lua, *std::move(refusal));
}

inline std::string_view PhraseOf(const Piece& piece) {
  return piece.entity == nullptr ? "this place" : piece.phrase.empty() ? "something" : piece.phrase;
}

template <typename Entry>
const Entry& Known(lua_State* lua, const Entry* entry, std::string_view sort,
                   std::string_view key) {
  if (entry == nullptr) Raise(lua, "the world has no {} \"{}\"", sort, key);
  return *entry;
}

}  // namespace umwelt::scripting
