#include "actors/rules/scripting/data_api.h"

#include <algorithm>
#include <limits>

#include "actors/rules/core/data.h"
#include "actors/rules/core/erase_if.h"
#include "actors/rules/core/letter.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/entity_arguments.h"
#include "actors/rules/scripting/ids_api.h"
#include "actors/rules/scripting/lua/iteration.h"

namespace umwelt::scripting {
namespace {

using Field = v1::Data::Record::Field;

// What converting one value costs, in instructions.
constexpr int64_t kCostOfValue = 4;

class DataReader {
 public:
  DataReader(lua_State* lua, std::string_view what) : lua_(lua), what_(what) {}

  void Read(int index, int depth, v1::Data& data) {
    constexpr double kAny = std::numeric_limits<double>::max();
    Charge(lua_, kCostOfValue);
    if (lua_isnoneornil(lua_, index)) return;
    if (lua_isboolean(lua_, index)) return data.set_flag(lua_toboolean(lua_, index) != 0);
    if (lua_isinteger(lua_, index) != 0) return data.set_integer(lua_tointeger(lua_, index));
    if (lua_type(lua_, index) == LUA_TNUMBER)
      return data.set_number(NumberAt(lua_, index, what_, -kAny, kAny));
    if (lua_type(lua_, index) == LUA_TSTRING)
      return data.set_text(std::string(TextAt(lua_, index, what_)));
    if (lua_istable(lua_, index)) return ReadTable(lua_absindex(lua_, index), depth, data);
    const bool entity = luaL_testudata(lua_, index, kEntityType) != nullptr;
    if (!entity && !IsId(lua_, index))
      Raise(lua_, "{} cannot hold a {}", what_, luaL_typename(lua_, index));
    const v1::Address address = AddressAt(lua_, index);
    if (entity && address.service().empty()) return data.set_entity(address.id());
    *data.mutable_address() = address;
  }

 private:
  void ReadTable(int table, int depth, v1::Data& data) {
    if (depth >= kMaxDataDepth)
      Raise(lua_, "{} is nested more than {} deep, or holds itself", what_, kMaxDataDepth);
    luaL_checkstack(lua_, LUA_MINSTACK, nullptr);
    PushSortedKeys(lua_, table);
    const int keys = lua_gettop(lua_);
    auto& fields = *data.mutable_record()->mutable_fields();
    bool list = true;
    for (lua_Integer next = 1; lua_rawgeti(lua_, keys, next) != LUA_TNIL; ++next) {
      Field& field = *fields.Add();
      ReadKey(field);
      list = list && field.has_index() && field.index() == next;
      lua_gettable(lua_, table);
      Read(-1, depth + 1, *field.mutable_value());
      lua_settop(lua_, keys);
    }
    lua_settop(lua_, keys - 1);
    if (!list) return;
    v1::Data::List items;
    for (Field& field : fields) items.add_items()->Swap(field.mutable_value());
    *data.mutable_list() = std::move(items);
  }

  void ReadKey(Field& field) {
    if (lua_isinteger(lua_, -1) != 0) return field.set_index(lua_tointeger(lua_, -1));
    if (lua_type(lua_, -1) == LUA_TSTRING)
      return field.set_name(std::string(TextAt(lua_, -1, what_)));
    if (!IsId(lua_, -1))
      Raise(lua_, "a key in {} must be a text, a whole number or an id, such as entity:id()",
            what_);
    *field.mutable_address() = AddressAt(lua_, -1);
  }

  lua_State* const lua_;
  const std::string_view what_;
};

// Lua orders ids by when the call first met them, which must not make a table seem changed.
void SortIdKeys(v1::Data& data) {
  if (!data.has_record()) return;
  auto& fields = *data.mutable_record()->mutable_fields();
  std::stable_sort(fields.pointer_begin(), fields.pointer_end(),
                   [](const Field* a, const Field* b) {
                     return std::pair(a->address().id(), std::string_view(a->address().player())) <
                            std::pair(b->address().id(), std::string_view(b->address().player()));
                   });
}

void PushEntityOrId(lua_State* lua, EntityId id) {
  ScriptTransaction& transaction = TransactionOf(lua);
  if (id == transaction.place().address()) return PushEntity(lua, nullptr);
  Entity* entity = transaction.place().contents().Find(id);
  for (auto ref = transaction.refs().begin(); entity == nullptr && ref != transaction.refs().end();
       ++ref) {
    // The script has made it in this call.
    if (ref->entity != nullptr && !ref->gone && ref->entity->id == id) entity = ref->entity;
  }
  const Entity* service = transaction.service();
  const bool reachable =
      entity != nullptr && (service == nullptr || &entity->outermost() == service);
  reachable ? PushEntity(lua, entity) : PushId(lua, AddressOf(id));
}

void PushRecord(lua_State* lua, const v1::Data::Record& record) {
  lua_createtable(lua, 0, record.fields_size());
  for (const Field& field : record.fields()) {
    if (field.has_address()) {
      PushId(lua, field.address());
    } else {
      field.has_index() ? lua_pushinteger(lua, field.index()) : PushText(lua, field.name());
    }
    PushData(lua, field.value());
    lua_rawset(lua, -3);
  }
}

}  // namespace

v1::Data DataAt(lua_State* lua, int index, std::string_view what) {
  v1::Data data;
  DataReader(lua, what).Read(index, 0, data);
  if (const size_t bytes = data.ByteSizeLong(); bytes > kMaxDataBytes)
    Raise(lua, "{} would take {} bytes, and the most is {}", what, bytes, kMaxDataBytes);
  ForEachValue(data, SortIdKeys);
  return data;
}

void PushData(lua_State* lua, const v1::Data& data) {
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  Charge(lua, kCostOfValue);
  switch (data.value_case()) {
    case v1::Data::kFlag:
      return void(PushFlag(lua, data.flag()));
    case v1::Data::kInteger:
      return lua_pushinteger(lua, data.integer());
    case v1::Data::kNumber:
      return lua_pushnumber(lua, data.number());
    case v1::Data::kText:
      return PushText(lua, data.text());
    case v1::Data::kList:
      lua_createtable(lua, data.list().items_size(), 0);
      for (lua_Integer position = 0; const v1::Data& item : data.list().items()) {
        PushData(lua, item);
        lua_rawseti(lua, -2, ++position);
      }
      return;
    case v1::Data::kRecord:
      return PushRecord(lua, data.record());
    case v1::Data::kHandle: {
      // A mind has percepts, and no entities.
      if (ContextOf(lua).transaction == nullptr) return lua_pushnil(lua);
      Entity* entity = TransactionOf(lua).place().contents().Find(Handle{data.handle()});
      return entity != nullptr ? PushEntity(lua, entity) : lua_pushnil(lua);
    }
    case v1::Data::kEntity:
      return PushEntityOrId(lua, EntityId{data.entity()});
    case v1::Data::kAddress:
      return PushId(lua, data.address());
    case v1::Data::VALUE_NOT_SET:
      return lua_pushnil(lua);
  }
}

bool MakeFitToTell(const PlaceContext& place, v1::Data& data) {
  bool has_handles = false;
  ForEachValue(data, [&](v1::Data& value) {
    if (value.has_entity()) {
      const Entity* entity = place.contents().Find(EntityId{value.entity()});
      value.set_handle(Raw(HandleOf(entity)));
      has_handles |= entity != nullptr;
    } else if (value.has_address()) {
      value.clear_value();
    } else if (value.has_record()) {
      EraseIf(*value.mutable_record()->mutable_fields(), [](const Field& field) {
        return field.has_address() || field.value().has_address();
      });
    }
  });
  return has_handles;
}

}  // namespace umwelt::scripting
