#include "actors/rules/scripting/ids_api.h"

#include <array>

#include "actors/rules/core/letter.h"
#include "actors/rules/language/player_names.h"
#include "actors/rules/scripting/entity_arguments.h"

namespace umwelt::scripting {
namespace {

constexpr char kIdType[] = "id";

v1::Address ServiceNamed(lua_State* lua, const std::string& service) {
  const std::string_view type = std::string_view(service).substr(0, service.find('/'));
  RequireKnown(lua, WorldOf(lua).FindKind(KindOfService(service)), "service", type);
  return AddressOfService(service);
}

void CheckKeyText(lua_State* lua, std::string_view key, std::string_view what) {
  if (!IsKey(key) || key.front() == kIdMark)
    Raise(lua, "{} is a line of 1 to {} bytes that does not begin with {}", what,
          kMaxServiceKeyBytes, kIdMark);
}

v1::Address PlaceNamed(lua_State* lua, std::string_view key) {
  const PlaceContext& here = TransactionOf(lua).place();
  const v1::Place* found = IsHostKey(key) ? nullptr : here.world().FindPlace(PlaceId(key));
  const v1::Place& place = RequireKnown(lua, found, "Place", key);
  if (!here.world().IsTemplate(place)) return AddressOf(PlaceId(key));
  if (place.region() != here.definition().region())
    Raise(lua, "\"{}\" is only in instances; use the id of one of its copies, or `enter`", key);
  return AddressOf(IdInCopy(PlaceId(key), here.shard_lease().instance.copy));
}

v1::Address AddressOfRef(lua_State* lua, const EntityRef& ref) {
  PlaceContext& place = TransactionOf(lua).place();
  if (ref.entity == nullptr) return AddressOf(place.address());
  if (ref.entity->exit != nullptr) Raise(lua, "a door has no id; use that of `here`");
  if (!ref.entity->state.service().empty()) return AddressOfService(ref.entity->state.service());
  if (ref.entity->id == EntityId::kNone) ref.entity->id = place.ReserveId();
  return AddressOf(ref.entity->id);
}

int IdIndex(lua_State* lua) {
  if (PushMethod(lua)) return 1;
  const v1::Address address = AddressAt(lua, 1);
  const std::string& service = address.service();
  const std::string_view name = NameAt(lua, 2, "a field's name");
  if (name == "player")
    return PushFlag(lua, !address.player().empty() || IsCharacter(EntityId{address.id()}));
  if (name == "service") {
    PushTextOrNil(lua, service.substr(0, service.find('/')));
  } else if (name == "key") {
    service.empty() ? lua_pushnil(lua) : PushKey(lua, service.substr(service.find('/') + 1));
  } else {
    Raise(lua, "an id has no \"{}\". What it names may be anywhere, so send that a message", name);
  }
  return 1;
}

int IdToText(lua_State* lua) {
  PushText(lua, "id");
  return 1;
}

int IdOfPlayer(lua_State* lua) {
  v1::Address address;
  address.set_player(NameKey(TextAt(lua, 1, "a player's name")));
  if (address.player().empty()) Raise(lua, "a player's name cannot be empty");
  PushId(lua, address);
  return 1;
}

int KeyOfName(lua_State* lua) {
  const std::string_view name = TextAt(lua, 1, "a player's name");
  Charge(lua, static_cast<int64_t>(name.size()));
  PushText(lua, NameKey(name));
  return 1;
}

}  // namespace

void OpenIdsApi(lua_State* lua) {
  constexpr auto kMetamethods =
      std::to_array<luaL_Reg>({{"__index", IdIndex}, {"__tostring", IdToText}, {nullptr, nullptr}});
  constexpr auto kMethods = std::to_array<luaL_Reg>({{"id", IdOfEntity}, {nullptr, nullptr}});
  DefineReference(lua, kIdType, kMetamethods.data(), kMethods.data());
  lua_register(lua, "player_named", IdOfPlayer);
  lua_register(lua, "name_key", KeyOfName);
}

bool IsId(lua_State* lua, int index) { return luaL_testudata(lua, index, kIdType) != nullptr; }

void PushId(lua_State* lua, const v1::Address& address) {
  PushReference(lua, kIdType, TransactionOf(lua).addresses().Add(address));
}

v1::Address AddressAt(lua_State* lua, int index) {
  if (IsId(lua, index)) return TransactionOf(lua).addresses()[ReferenceAt(lua, index, kIdType)];
  if (luaL_testudata(lua, index, kEntityType) != nullptr)
    return AddressOfRef(lua, RefAt(lua, index));
  if (lua_type(lua, index) != LUA_TSTRING) {
    Raise(lua, "that must be an entity, an id, a Place's key or \"TYPE/KEY\", not {}",
          luaL_typename(lua, index));
  }
  const std::string name(TextAt(lua, index, "an address"));
  const size_t slash = name.find('/');
  if (slash == std::string::npos) return PlaceNamed(lua, name);
  CheckKeyText(lua, std::string_view(name).substr(slash + 1), "a service's key");
  return ServiceNamed(lua, name);
}

std::string KeyAt(lua_State* lua, int index, std::string_view what) {
  if (lua_isuserdata(lua, index) == 0) {
    const std::string_view key = TextAt(lua, index, what);
    CheckKeyText(lua, key, what);
    return std::string(key);
  }
  const v1::Address owner = AddressAt(lua, index);
  if (owner.id() == 0 || !owner.service().empty())
    Raise(lua, "{} is a text, or the id of an entity or a Place", what);
  return kIdMark + std::to_string(owner.id());
}

void PushKey(lua_State* lua, const std::string& key) {
  key.front() == kIdMark ? PushId(lua, AddressOf(EntityId{std::stoull(key.substr(1))}))
                         : PushText(lua, key);
}

int IdOfService(lua_State* lua) {
  const std::string_view type = NameAt(lua, 1, "a type of service");
  if (type.find('/') != std::string_view::npos) Raise(lua, "the world has no service \"{}\"", type);
  PushId(lua, ServiceNamed(lua, fmt::format("{}/{}", type, KeyAt(lua, 2, "a service's key"))));
  return 1;
}

int IdOfEntity(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TUSERDATA);
  PushId(lua, AddressAt(lua, 1));
  return 1;
}

}  // namespace umwelt::scripting
