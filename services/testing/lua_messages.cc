#include "services/testing/lua_messages.h"

#include <limits>

#include "actors/rules/core/data.h"
#include "actors/rules/language/text.h"
#include "actors/rules/scripting/lua/iteration.h"
#include "actors/rules/scripting/lua/stack.h"

namespace umwelt::tester {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using scripting::PushText;
using scripting::Raise;

void PushNumbered(lua_State* lua, const char* key, uint64_t number) {
  lua_newtable(lua);
  lua_pushinteger(lua, static_cast<lua_Integer>(number));
  lua_setfield(lua, -2, key);
}

void PushRecord(lua_State* lua, const v1::Data::Record& record, const ThingsByHandle& scene) {
  lua_newtable(lua);
  for (const v1::Data::Record::Field& field : record.fields()) {
    if (field.has_address()) {
      PushMessage(lua, field.address(), scene);
    } else {
      field.has_index() ? lua_pushinteger(lua, field.index()) : PushText(lua, field.name());
    }
    PushMessage(lua, field.value(), scene);
    lua_rawset(lua, -3);
  }
}

void PushTestData(lua_State* lua, const v1::Data& data, const ThingsByHandle& scene) {
  switch (data.value_case()) {
    case v1::Data::kFlag:
      return lua_pushboolean(lua, data.flag() ? 1 : 0);
    case v1::Data::kInteger:
      return lua_pushinteger(lua, data.integer());
    case v1::Data::kNumber:
      return lua_pushnumber(lua, data.number());
    case v1::Data::kText:
      return PushText(lua, data.text());
    case v1::Data::kList:
      lua_newtable(lua);
      for (int i = 0; i < data.list().items_size(); ++i) {
        PushMessage(lua, data.list().items(i), scene);
        lua_rawseti(lua, -2, i + 1);
      }
      return;
    case v1::Data::kRecord:
      return PushRecord(lua, data.record(), scene);
    case v1::Data::kHandle:
      if (scene.contains(data.handle())) return PushMessage(lua, scene.at(data.handle()), scene);
      return PushNumbered(lua, "handle", data.handle());
    case v1::Data::kEntity:
      return PushNumbered(lua, "id", data.entity());
    case v1::Data::kAddress:
      return PushMessage(lua, data.address(), scene);
    case v1::Data::VALUE_NOT_SET:
      return lua_pushnil(lua);
  }
}

// `item` is negative unless the field is repeated.
void PushFieldValue(lua_State* lua, const Message& message, const FieldDescriptor* field, int item,
                    const ThingsByHandle& scene) {
  using Access = google::protobuf::Reflection;
  const Access& access = *message.GetReflection();
  const auto get = [&](auto one, auto repeated) -> decltype(auto) {
    return item < 0 ? (access.*one)(message, field) : (access.*repeated)(message, field, item);
  };
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return lua_pushinteger(lua, get(&Access::GetInt32, &Access::GetRepeatedInt32));
    case FieldDescriptor::CPPTYPE_INT64:
      return lua_pushinteger(lua, get(&Access::GetInt64, &Access::GetRepeatedInt64));
    case FieldDescriptor::CPPTYPE_UINT32:
      return lua_pushinteger(lua, get(&Access::GetUInt32, &Access::GetRepeatedUInt32));
    case FieldDescriptor::CPPTYPE_UINT64:
      return lua_pushinteger(
          lua, static_cast<lua_Integer>(get(&Access::GetUInt64, &Access::GetRepeatedUInt64)));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return lua_pushnumber(lua, get(&Access::GetDouble, &Access::GetRepeatedDouble));
    case FieldDescriptor::CPPTYPE_FLOAT:
      return lua_pushnumber(lua, get(&Access::GetFloat, &Access::GetRepeatedFloat));
    case FieldDescriptor::CPPTYPE_BOOL:
      return lua_pushboolean(lua, get(&Access::GetBool, &Access::GetRepeatedBool) ? 1 : 0);
    case FieldDescriptor::CPPTYPE_ENUM: {
      const auto* value = get(&Access::GetEnum, &Access::GetRepeatedEnum);
      return value->number() == 0 ? lua_pushnil(lua) : PushText(lua, WordOf(value->name()));
    }
    case FieldDescriptor::CPPTYPE_STRING: {
      const std::string text = get(&Access::GetString, &Access::GetRepeatedString);
      return item < 0 ? scripting::PushTextOrNil(lua, text) : PushText(lua, text);
    }
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return PushMessage(lua,
                         item < 0 ? access.GetMessage(message, field)
                                  : access.GetRepeatedMessage(message, field, item),
                         scene);
  }
}

void PushRepeated(lua_State* lua, const Message& message, const FieldDescriptor* field,
                  const ThingsByHandle& scene) {
  const google::protobuf::Reflection& access = *message.GetReflection();
  lua_newtable(lua);
  for (int item = 0; item < access.FieldSize(message, field); ++item) {
    if (field->message_type() != v1::Property::descriptor()) {
      PushFieldValue(lua, message, field, item, scene);
      lua_rawseti(lua, -2, item + 1);
      continue;
    }
    const auto& property =
        dynamic_cast<const v1::Property&>(access.GetRepeatedMessage(message, field, item));
    property.has_data() ? PushMessage(lua, property.data(), scene)
                        : scripting::PushValue(lua, StoredValueOf(property));
    lua_setfield(lua, -2, property.name().c_str());
  }
}

void ReadTestData(lua_State* lua, int index, int depth, v1::Data& data);

void ReadTableData(lua_State* lua, int index, int depth, v1::Data& data) {
  if (depth > kMaxDataDepth) Raise(lua, "the data is nested more than {} deep", kMaxDataDepth);
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  const int top = lua_gettop(lua);
  if (lua_getfield(lua, index, "handle"); lua_isinteger(lua, -1) != 0) {
    data.set_handle(lua_tointeger(lua, -1));
    return lua_settop(lua, top);
  }
  scripting::PushSortedKeys(lua, index);
  const int keys = lua_gettop(lua);
  const auto size = static_cast<lua_Integer>(lua_rawlen(lua, keys));
  bool is_list = true;
  for (lua_Integer i = 1; i <= size; ++i, lua_settop(lua, keys)) {
    lua_rawgeti(lua, keys, i);
    is_list &= lua_isinteger(lua, -1) != 0 && lua_tointeger(lua, -1) == i;
  }
  if (is_list) data.mutable_list();
  for (lua_Integer i = 1; i <= size; ++i, lua_settop(lua, keys)) {
    lua_rawgeti(lua, keys, i);
    v1::Data::Record::Field* field = is_list ? nullptr : data.mutable_record()->add_fields();
    if (field != nullptr && lua_isinteger(lua, -1) != 0) {
      field->set_index(lua_tointeger(lua, -1));
    } else if (field != nullptr) {
      field->set_name(std::string(scripting::TextAt(lua, -1, "a key in the data")));
    }
    lua_rawget(lua, index);
    ReadTestData(lua, lua_gettop(lua), depth + 1,
                 field != nullptr ? *field->mutable_value() : *data.mutable_list()->add_items());
  }
  lua_settop(lua, top);
}

double FiniteAt(lua_State* lua, int index, std::string_view what) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  return scripting::NumberAt(lua, index, what, -kLargest, kLargest);
}

void ReadTestData(lua_State* lua, int index, int depth, v1::Data& data) {
  if (lua_istable(lua, index)) {
    ReadTableData(lua, index, depth, data);
  } else if (lua_isboolean(lua, index)) {
    data.set_flag(lua_toboolean(lua, index) != 0);
  } else if (lua_isinteger(lua, index) != 0) {
    data.set_integer(lua_tointeger(lua, index));
  } else if (lua_type(lua, index) == LUA_TNUMBER) {
    data.set_number(FiniteAt(lua, index, "a number in the data"));
  } else if (lua_type(lua, index) == LUA_TSTRING) {
    data.set_text(std::string(scripting::TextAt(lua, index, "a text in the data")));
  } else {
    Raise(lua, "data cannot have a {} in it", luaL_typename(lua, index));
  }
}

lua_Integer WholeOnTop(lua_State* lua, std::string_view what) {
  int whole = 0;
  const lua_Integer number = lua_tointegerx(lua, -1, &whole);
  if (whole == 0 || lua_type(lua, -1) != LUA_TNUMBER) Raise(lua, "{} must be a whole number", what);
  return number;
}

// Only for the types that requests have.
void ReadFieldValue(lua_State* lua, const FieldDescriptor* field, Message& message) {
  const google::protobuf::Reflection& access = *message.GetReflection();
  const std::string& name = field->name();
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_STRING:
      return access.SetString(&message, field, std::string(scripting::TextAt(lua, -1, name)));
    case FieldDescriptor::CPPTYPE_INT64:
      return access.SetInt64(&message, field, WholeOnTop(lua, name));
    case FieldDescriptor::CPPTYPE_UINT64:
      return access.SetUInt64(&message, field, WholeOnTop(lua, name));
    case FieldDescriptor::CPPTYPE_UINT32:
      scripting::NumberAt(lua, -1, name, 0, std::numeric_limits<uint32_t>::max());
      return access.SetUInt32(&message, field, WholeOnTop(lua, name));
    case FieldDescriptor::CPPTYPE_FLOAT: {
      constexpr double kLargest = std::numeric_limits<float>::max();
      const double number = scripting::NumberAt(lua, -1, name, -kLargest, kLargest);
      return access.SetFloat(&message, field, static_cast<float>(number));
    }
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return ReadMessage(lua, -1, name, *access.MutableMessage(&message, field));
    default:
      Raise(lua, "a test cannot set {}", name);
  }
}

}  // namespace

void PushMessage(lua_State* lua, const Message& message, const ThingsByHandle& scene) {
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  if (const auto* data = dynamic_cast<const v1::Data*>(&message))
    return PushTestData(lua, *data, scene);
  lua_newtable(lua);
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
    if (field->has_presence() && !message.GetReflection()->HasField(message, field)) continue;
    field->is_repeated() ? PushRepeated(lua, message, field, scene)
                         : PushFieldValue(lua, message, field, -1, scene);
    lua_setfield(lua, -2, field->name().c_str());
  }
}

void ReadMessage(lua_State* lua, int index, std::string_view what, Message& message) {
  index = lua_absindex(lua, index);
  if (auto* data = dynamic_cast<v1::Data*>(&message)) return ReadTestData(lua, index, 1, *data);
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  scripting::ForEachField(lua, index, what, [&](std::string_view name) {
    const FieldDescriptor* field = type.FindFieldByName(std::string(name));
    if (field != nullptr && !field->is_repeated()) return ReadFieldValue(lua, field, message);
    std::vector<std::string_view> names;
    names.reserve(type.field_count());
    for (int i = 0; i < type.field_count(); ++i) names.emplace_back(type.field(i)->name());
    Raise(lua, "{} takes no \"{}\", only {}", what, name, fmt::join(names, ", "));
  });
}

}  // namespace umwelt::tester
