#include "actors/rules/scripting/entity_api.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <vector>

#include "actors/rules/bulk/fit.h"
#include "actors/rules/core/erase_if.h"
#include "actors/rules/core/later_names.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/scripting/data_api.h"
#include "actors/rules/scripting/entity_arguments.h"
#include "actors/rules/scripting/reach_api.h"
#include "actors/rules/scripting/scripts.h"
#include "actors/rules/scripting/service_api.h"
#include "actors/rules/scripting/space_api.h"
#include "actors/rules/scripting/stack_api.h"
#include "actors/rules/stimuli/media.h"

namespace umwelt::scripting {
namespace {

struct BuiltInField {
  std::string_view name;
  void (*push)(lua_State*, const Entity&);
};

constexpr auto kBuiltInFields = std::to_array<BuiltInField>({
    {"kind", [](lua_State* lua, const Entity& it) { PushText(lua, it.kind->key()); }},
    {"name",
     [](lua_State* lua, const Entity& it) {
       PushTextOrNil(lua, it.state.name().empty() ? it.kind->name() : it.state.name());
     }},
    {"holder",
     [](lua_State* lua, const Entity& it) {
       it.holder != nullptr ? PushEntity(lua, it.holder) : lua_pushnil(lua);
     }},
    {"creature", [](lua_State* lua, const Entity& it) { PushFlag(lua, it.kind->creature()); }},
    {"player", [](lua_State* lua, const Entity& it) { PushFlag(lua, it.player()); }},
    {"worn", [](lua_State* lua,
                const Entity& it) { PushFlag(lua, it.state.holding() == v1::HOLDING_WORN); }},
    {"mass", [](lua_State* lua, const Entity& it) { lua_pushnumber(lua, it.body.size().kg()); }},
    {"state",
     [](lua_State* lua, const Entity& it) {
       const v1::Closure closure = it.state.closure();
       PushTextOrNil(lua,
                     closure == v1::CLOSURE_UNSPECIFIED ? "" : WordOf(v1::Closure_Name(closure)));
     }},
});

const v1::Property* FindProperty(const google::protobuf::RepeatedPtrField<v1::Property>& properties,
                                 std::string_view name) {
  const auto found = std::ranges::find(properties, name, &v1::Property::name);
  return found == properties.end() ? nullptr : &*found;
}

// The owner's own, or else its kind's. Null if it has neither.
const v1::Property* PropertyOf(lua_State* lua, const EntityRef& ref, std::string_view name) {
  const v1::Property* own = FindProperty(TransactionOf(lua).StateOf(ref).properties(), name);
  if (own != nullptr || ref.entity == nullptr) return own;
  return FindProperty(ref.entity->kind->properties(), name);
}

// Whether the world uses the name for a property, which then hides any field or method that has
// been built in since. An entity whose kind lacks the property must still read as nil.
bool IsWorldsOwn(lua_State* lua, const EntityRef& ref, std::string_view name) {
  return PropertyOf(lua, ref, name) != nullptr ||
         (ref.entity != nullptr && WorldOf(lua).scripts()->IsListedProperty(name));
}

bool PushLaterMethod(lua_State* lua, std::string_view name) {
  if (!WorldOf(lua).scripts()->CallsMethod(name)) return false;
  for (const luaL_Reg* method : {ReachMethods(), ChannelMethods()}) {
    while (method->name != nullptr && method->name != name) ++method;
    if (method->name == nullptr) continue;
    lua_pushcfunction(lua, method->func);
    return true;
  }
  return false;
}

// The entity is the first argument.
void PushProperty(lua_State* lua, const v1::Property& property) {
  if (!property.has_data()) return PushValue(lua, StoredValueOf(property));
  OpenTables& tables = TransactionOf(lua).tables();
  const int owner = ReferenceAt(lua, 1, kEntityType);
  if (tables.Push(lua, owner, property.name())) return;
  PushData(lua, property.data());
  if (lua_istable(lua, -1)) tables.Open(lua, owner, property.name(), property.data());
}

// The property that the third argument would make. A table is only converted when the call ends.
std::optional<v1::Property> AssignedProperty(lua_State* lua, const std::string& name,
                                             const v1::Property* old) {
  if (lua_type(lua, 3) < LUA_TTABLE) {
    const std::optional<Value> value = ValueAt(lua, 3, name);
    return value ? std::optional(MakeProperty(name, *value)) : std::nullopt;
  }
  v1::Property property;
  property.set_name(name);
  if (!lua_istable(lua, 3)) {
    *property.mutable_data() = DataAt(lua, 3, name);
  } else if (old != nullptr && (old->data().has_list() || old->data().has_record())) {
    property = *old;
  } else {
    property.mutable_data()->mutable_list();
  }
  return property;
}

int EntityIndex(lua_State* lua) {
  const EntityRef& ref = RefAt(lua, 1);
  const std::string_view name = NameAt(lua, 2, "a property's name");
  if (TransactionOf(lua).service() != nullptr && PushServiceField(lua, ref, name)) return 1;
  if (!(IsLaterMethod(name) && IsWorldsOwn(lua, ref, name)) && PushMethod(lua)) return 1;
  const ScriptTransaction& transaction = TransactionOf(lua);
  const auto* field = std::ranges::find(kBuiltInFields, name, &BuiltInField::name);
  const v1::Property* property = PropertyOf(lua, ref, name);

  if (ref.entity == nullptr && name == "key") {
    PushText(lua, WholeKeyOf(transaction.place().definition()));
  } else if (ref.entity != nullptr && field != kBuiltInFields.end()) {
    field->push(lua, *ref.entity);
  } else if (property != nullptr) {
    PushProperty(lua, *property);
  } else if (IsWorldsOwn(lua, ref, name) ||
             !(PushSpaceField(lua, ref, name) || PushStackField(lua, ref, name) ||
               PushLaterMethod(lua, name))) {
    lua_pushnil(lua);
  }
  return 1;
}

void AssignClosure(lua_State* lua, EntityRef& ref) {
  const std::string_view word = TextAt(lua, 3, "a state");
  if (word != "open" && word != "closed" && word != "locked")
    Raise(lua, "a state cannot be \"{}\", only open, closed or locked", word);
  ScriptTransaction& transaction = BeginChange(lua, ref);
  const Entity& entity = *ref.entity;
  if (entity.state.closure() == v1::CLOSURE_UNSPECIFIED)
    Raise(lua, "\"{}\" has no lid", entity.kind->key());
  if (entity.exit != nullptr && !OwnsDoor(transaction.place(), entity)) {
    Raise(lua, "only a script in \"{}\" can set the state of this door",
          WorldOf(lua).door(entity.exit->door()).owner());
  }
  if (word != "open" && !entity.shut() && bulk::Protrudes(entity.body))
    RefuseIf(lua, Refuse(v1::OUTCOME_TOO_LONG, "Something sticks out of {}.", PhraseOf(ref)));
  transaction.SetClosure(ref, word == "open"     ? v1::CLOSURE_OPEN
                              : word == "closed" ? v1::CLOSURE_CLOSED
                                                 : v1::CLOSURE_LOCKED);
}

int EntityAssign(lua_State* lua) {
  EntityRef& ref = RefAt(lua, 1);
  const std::string name(NameAt(lua, 2, "a property's name"));
  CheckNeedsNoPlace(lua, ref, name);
  if (ref.entity != nullptr && name == "state") {
    AssignClosure(lua, ref);
    return 0;
  }
  if (!IsWorldsOwn(lua, ref, name) &&
      (AssignSpaceField(lua, ref, name) || AssignStackField(lua, ref, name)))
    return 0;
  if ((!IsLaterMethod(name) && PushMethod(lua)) ||
      std::ranges::count(kBuiltInFields, name, &BuiltInField::name) > 0 ||
      (ref.entity == TransactionOf(lua).service() && name == "key") ||
      (TransactionOf(lua).service() != nullptr && ref.entity == TransactionOf(lua).service() &&
       name == "index")) {
    Raise(lua, "\"{}\" cannot be set; give the property another name", name);
  }
  CheckPropertyName(lua, name);
  ScriptTransaction& transaction = BeginRowChange(lua, ref);
  const auto& own = transaction.StateOf(ref).properties();
  const v1::Property* old = FindProperty(own, name);
  const std::optional<v1::Property> fresh = AssignedProperty(lua, name, old);
  if (fresh && old == nullptr && own.size() >= kMaxProperties)
    Raise(lua, "it has {} properties already", kMaxProperties);
  // Writing an unchanged value would cost a commit.
  if ((old != nullptr ? old->SerializeAsString() : "") !=
      (fresh ? fresh->SerializeAsString() : "")) {
    transaction.Edit(ref, [name, fresh](v1::ScriptState& state) {
      EraseIf(*state.mutable_properties(),
              [&](const v1::Property& each) { return each.name() == name; });
      if (fresh) *state.add_properties() = *fresh;
    });
  }
  const int owner = ReferenceAt(lua, 1, kEntityType);
  transaction.tables().Drop(owner, name);
  lua_settop(lua, 3);
  if (fresh && lua_istable(lua, 3)) transaction.tables().Open(lua, owner, name, fresh->data());
  return 0;
}

int EntityToText(lua_State* lua) {
  EntityRef& ref = RefAt(lua, 1);
  ref.mentioned = true;
  PushText(lua, PhraseOf(ref));
  return 1;
}

int EntityConcat(lua_State* lua) {
  for (const int index : {1, 2}) {
    if (lua_isstring(lua, index) == 0 && luaL_testudata(lua, index, kEntityType) == nullptr)
      Raise(lua, "attempt to concatenate a {} value", luaL_typename(lua, index));
    luaL_tolstring(lua, index, nullptr);
  }
  lua_concat(lua, 2);
  return 1;
}

int RefuseCommand(lua_State* lua) {
  TransactionOf(lua);
  const std::string message = MessageAt(lua, 1);
  const std::string code =
      lua_type(lua, 2) == LUA_TSTRING ? Sanitize(NameAt(lua, 2, "a code")) : "";
  Sandbox::Of(lua).Refuse(
      lua, {v1::OUTCOME_REFUSED, message.empty() ? "You cannot do that." : message, code,
            ResultDataAt(lua, 3)});
}

int SecondsNow(lua_State* lua) {
  if (ContextOf(lua).manifest != nullptr) Raise(lua, "there is no time while the files are loaded");
  lua_pushnumber(lua, static_cast<double>(MillisOf(ContextOf(lua).now)) / 1000);
  return 1;
}

}  // namespace

void OpenEntityApi(lua_State* lua) {
  constexpr auto kMetamethods = std::to_array<luaL_Reg>({{"__index", EntityIndex},
                                                         {"__newindex", EntityAssign},
                                                         {"__tostring", EntityToText},
                                                         {"__concat", EntityConcat},
                                                         {nullptr, nullptr}});
  DefineReference(lua, kEntityType, kMetamethods.data(), EntityMethods());
  PushReference(lua, kEntityType, ScriptTransaction::kPlace);
  lua_setglobal(lua, "here");
  lua_register(lua, "refuse", RefuseCommand);
  lua_register(lua, "now", SecondsNow);
}

void PushEntity(lua_State* lua, Entity* entity) {
  PushReference(lua, kEntityType, TransactionOf(lua).AddRef(entity));
}

int PushEntities(lua_State* lua, std::span<Entity* const> entities) {
  lua_createtable(lua, static_cast<int>(entities.size()), 0);
  for (lua_Integer position = 0; Entity * each : entities) {
    PushEntity(lua, each);
    lua_rawseti(lua, -2, ++position);
  }
  return 1;
}

void SetEntity(lua_State* lua, const char* key, Entity* entity) {
  if (entity == nullptr) return;
  PushEntity(lua, entity);
  lua_setfield(lua, -2, key);
}

std::string MessageAt(lua_State* lua, int index) {
  if (lua_isnoneornil(lua, index)) return "";
  std::vector<std::string> lines;
  for (const auto line : std::views::split(TextAt(lua, index, "a message"), '\n'))
    lines.push_back(Sanitize({line.begin(), line.end()}));
  const std::string message = fmt::to_string(fmt::join(lines, "\n"));
  // The engine wrote a phrase such as "the wolf", so it capitalizes one that begins the message.
  const bool ours = std::ranges::any_of(TransactionOf(lua).refs(), [&](const EntityRef& ref) {
    return ref.mentioned && message.starts_with(PhraseOf(ref)) &&
           (ref.entity == nullptr || PhraseOf(ref) != ref.entity->state.name());
  });
  return ours ? Capitalize(message) : message;
}

std::shared_ptr<const v1::Data> ResultDataAt(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) return nullptr;
  const auto data = std::make_shared<v1::Data>(DataAt(lua, index, "a result's data"));
  MakeFitToTell(TransactionOf(lua).place(), *data);
  return data;
}

void CheckPropertyName(lua_State* lua, std::string_view name) {
  if (name != kColourAttribute && std::ranges::count(kInnateAttributes, name) > 0)
    Raise(lua, "the property name \"{}\" is reserved", name);
}

}  // namespace umwelt::scripting
