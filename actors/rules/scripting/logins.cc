#include "actors/rules/scripting/logins.h"

#include <algorithm>

#include "actors/rules/scripting/controller_news.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/script_transaction.h"

namespace umwelt::scripting {
namespace {

// One that fails does not keep the others from running, and is not tried again.
void RunEach(PlaceContext& place, Entity& character, Trigger trigger) {
  place.MarkDirty(character.id, Durability::kHard);
  for (const LuaFunction* handler : HandlersOf(place, &character, trigger)) {
    ScriptTransaction transaction(place, ScriptTransaction::Mode::kReadWrite);
    const auto stop = transaction.Run(*handler, [&](lua_State* lua) {
      PushEntity(lua, &character);
      lua_call(lua, 1, 0);
    });
    if (!stop) transaction.Apply();
  }
  TellControllers(place);
}

}  // namespace

bool OnConnected(PlaceContext& place, Entity& character) {
  if (character.state.character().logged_in()) return false;
  if (!place.world().has_letters() && HandlersOf(place, &character, Trigger::kLogin).empty() &&
      HandlersOf(place, &character, Trigger::kLogout).empty()) {
    return false;
  }
  character.state.mutable_character()->set_logged_in(true);
  character.state.mutable_character()->clear_deleted();
  RunEach(place, character, Trigger::kLogin);
  return true;
}

void OnParking(PlaceContext& place, Entity& character) {
  if (!character.state.character().logged_in()) return;
  character.state.mutable_character()->clear_logged_in();
  RunEach(place, character, Trigger::kLogout);
}

void OnDeleted(PlaceContext& place, Entity& character) {
  OnParking(place, character);
  if (!AwaitsDeletedHandlers(place.world(), character.state)) return;
  character.state.mutable_character()->set_deleted(true);
  RunEach(place, character, Trigger::kDeleted);
}

bool AwaitsDeletedHandlers(const World& world, const v1::EntityState& character) {
  const v1::Kind* kind = world.FindKind(character.kind());
  return world.scripts() != nullptr && kind != nullptr && !character.character().deleted() &&
         std::ranges::count(world.scripts()->ReactionsOf(*kind), Trigger::kDeleted,
                            &Reaction::trigger) > 0;
}

}  // namespace umwelt::scripting
