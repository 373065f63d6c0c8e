#include "actors/rules/scripting/open_tables.h"

#include "actors/rules/core/erase_if.h"
#include "actors/rules/scripting/data_api.h"
#include "actors/rules/scripting/entity_arguments.h"
#include "actors/rules/scripting/reactions.h"

namespace umwelt::scripting {
namespace {

// Its address is the key of the call's list of tables in the registry.
constexpr char kOpenTablesKey = 0;

void Replace(const v1::Property& property, v1::ScriptState& state) {
  EraseIf(*state.mutable_properties(),
          [&](const auto& each) { return each.name() == property.name(); });
  *state.add_properties() = property;
}

void StoreTable(ScriptTransaction& transaction, const EntityRef& owner,
                const v1::Property& property) {
  PlaceContext& place = transaction.place();
  if (owner.entity == nullptr)
    return Replace(property, *place.EditOwnState(Durability::kHard).mutable_script());
  if (Entity* entity = transaction.Find(&owner)) {
    Replace(property, *entity->state.mutable_script());
    place.MarkDirty(entity->id, Durability::kHard);
    Redescribe(place, *entity);
  }
}

}  // namespace

bool OpenTables::Push(lua_State* lua, int owner, const std::string& name) const {
  const auto table = open_.find({owner, name});
  if (table == open_.end()) return false;
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kOpenTablesKey);
  lua_rawgeti(lua, -1, table->second.slot);
  lua_remove(lua, -2);
  return true;
}

void OpenTables::Open(lua_State* lua, int owner, const std::string& name, const v1::Data& stored) {
  if (slots_ == 0) {
    lua_newtable(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &kOpenTablesKey);
  }
  const Table& table = open_[{owner, name}] = {++slots_, stored.SerializeAsString(),
                                               std::make_shared<std::optional<v1::Property>>()};
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kOpenTablesKey);
  lua_pushvalue(lua, -2);
  lua_rawseti(lua, -2, table.slot);
  lua_pop(lua, 1);
  // Its place among the changes is taken now, since the script may go on to send the owner away.
  ScriptTransaction& transaction = TransactionOf(lua);
  transaction.DeferFree([&transaction, owner, edit = table.edit] {
    if (*edit) StoreTable(transaction, transaction[owner], **edit);
  });
}

void OpenTables::Close(lua_State* lua) {
  if (std::exchange(slots_, 0) == 0) return;
  ScriptTransaction& transaction = TransactionOf(lua);
  for (const auto& [key, table] : open_) {
    const auto& [owner, name] = key;
    Push(lua, owner, name);
    v1::Property property;
    property.set_name(name);
    *property.mutable_data() = DataAt(lua, -1, name);
    lua_pop(lua, 1);
    if (property.data().SerializeAsString() == table.stored) continue;
    if (transaction.mode() == ScriptTransaction::Mode::kReadOnly)
      Raise(lua, "it has changed the table \"{}\", though it can only look", name);
    Replace(property, transaction.tentative().EditScriptState(transaction[owner].entity));
    *table.edit = std::move(property);
  }
  open_.clear();
  lua_pushnil(lua);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kOpenTablesKey);
}

}  // namespace umwelt::scripting
