#include "actors/rules/scripting/service_api.h"

#include <algorithm>
#include <array>
#include <memory>

#include "actors/rules/scripting/data_api.h"
#include "actors/rules/scripting/ids_api.h"
#include "actors/rules/scripting/rank_index.h"

namespace umwelt::scripting {
namespace {

constexpr char kIndexType[] = "index";
constexpr double kMaxRange = 200;
constexpr size_t kMaxEntryBytes = 4096;
// Keeping a large index in order moves memory, at about this many entries for an instruction.
constexpr int64_t kEntriesPerInstruction = 1000;

constexpr auto kNeedAPlace = std::to_array<std::string_view>(
    {"distance", "emit", "facing", "kill", "position", "say", "show", "speed"});
constexpr auto kMoveAThing = std::to_array<std::string_view>({"enter", "move", "teleport"});

// Checks the method's `self` too. The reference's number is the service's.
RankIndex& IndexAt(lua_State* lua) {
  ScriptTransaction& transaction = TransactionOf(lua);
  Entity& service = *RequirePresent(lua, transaction[ReferenceAt(lua, 1, kIndexType)]).entity;
  std::shared_ptr<RankIndex>& index =
      transaction.place().script_queue().cached[service.handle].index;
  if (index == nullptr) index = std::make_shared<RankIndex>(transaction.place(), service);
  return *index;
}

RankIndex& BeginIndexChange(lua_State* lua) {
  RankIndex& index = IndexAt(lua);
  ScriptTransaction& transaction = TransactionOf(lua);
  Charge(lua, static_cast<int64_t>(index.size()) / kEntriesPerInstruction);
  BeginChange(lua, transaction[ReferenceAt(lua, 1, kIndexType)]).Defer([&index] { index.Save(); });
  return index;
}

v1::Data MemberAt(lua_State* lua, int index) {
  v1::Data member;
  if (lua_isuserdata(lua, index) != 0) {
    *member.mutable_address() = AddressAt(lua, index);
  } else if (lua_isinteger(lua, index) != 0) {
    member.set_integer(lua_tointeger(lua, index));
  } else if (lua_type(lua, index) == LUA_TSTRING) {
    member.set_text(std::string(TextAt(lua, index, "a member")));
  } else {
    Raise(lua, "a member is a text, a whole number or an id, not {}", luaL_typename(lua, index));
  }
  return member;
}

int IndexSet(lua_State* lua) {
  v1::IndexEntry entry;
  *entry.mutable_member() = MemberAt(lua, 2);
  if (lua_type(lua, 3) != LUA_TNUMBER)
    Raise(lua, "a score must be a number, not {}", luaL_typename(lua, 3));
  *entry.mutable_score() = DataAt(lua, 3, "a score");
  if (!lua_isnoneornil(lua, 4)) *entry.mutable_data() = DataAt(lua, 4, "an entry's data");
  if (entry.ByteSizeLong() > kMaxEntryBytes)
    Raise(lua, "an entry can take at most {} bytes", kMaxEntryBytes);
  RankIndex& index = BeginIndexChange(lua);
  if (index.size() >= RankIndex::kMaxEntries && !index.RankOf(entry.member()))
    Raise(lua, "the index has {} entries already", RankIndex::kMaxEntries);
  index.Set(std::move(entry));
  return 0;
}

int IndexRemove(lua_State* lua) {
  const v1::Data member = MemberAt(lua, 2);
  if (IndexAt(lua).RankOf(member)) BeginIndexChange(lua).Remove(member);
  return 0;
}

int IndexClear(lua_State* lua) {
  BeginIndexChange(lua).Clear();
  return 0;
}

int IndexSize(lua_State* lua) {
  lua_pushinteger(lua, static_cast<lua_Integer>(IndexAt(lua).size()));
  return 1;
}

int IndexRank(lua_State* lua) {
  const std::optional<size_t> rank = IndexAt(lua).RankOf(MemberAt(lua, 2));
  rank ? lua_pushinteger(lua, static_cast<lua_Integer>(*rank) + 1) : lua_pushnil(lua);
  return 1;
}

int IndexGet(lua_State* lua) {
  const RankIndex& index = IndexAt(lua);
  const std::optional<size_t> rank = index.RankOf(MemberAt(lua, 2));
  const v1::IndexEntry& entry = rank ? index.At(*rank) : v1::IndexEntry::default_instance();
  PushData(lua, entry.score());
  PushData(lua, entry.data());
  return 2;
}

// A negative rank counts from the end.
int IndexRange(lua_State* lua) {
  const RankIndex& index = IndexAt(lua);
  const auto size = static_cast<int64_t>(index.size());
  auto first = static_cast<int64_t>(NumberAt(lua, 2, "a rank", -1e15, 1e15));
  const auto count = static_cast<int64_t>(NumberAt(lua, 3, "a count", 0, kMaxRange));
  first = std::max<int64_t>(1, first < 0 ? size + first + 1 : first);
  lua_newtable(lua);
  for (int64_t rank = first; rank < first + count && rank <= size; ++rank) {
    const v1::IndexEntry& entry = index.At(rank - 1);
    lua_createtable(lua, 0, 4);
    lua_pushinteger(lua, rank);
    lua_setfield(lua, -2, "rank");
    for (const auto& [name, value] : {std::pair("member", &entry.member()),
                                      {"score", &entry.score()},
                                      {"data", &entry.data()}}) {
      PushData(lua, *value);
      lua_setfield(lua, -2, name);
    }
    lua_rawseti(lua, -2, rank - first + 1);
  }
  return 1;
}

int IndexField(lua_State* lua) {
  if (PushMethod(lua)) return 1;
  Raise(lua, "an index has only clear, get, range, rank, remove, set and size");
}

int IndexToText(lua_State* lua) {
  PushText(lua, kIndexType);
  return 1;
}

}  // namespace

void OpenServiceApi(lua_State* lua) {
  constexpr auto kMetamethods = std::to_array<luaL_Reg>(
      {{"__index", IndexField}, {"__tostring", IndexToText}, {nullptr, nullptr}});
  constexpr auto kMethods = std::to_array<luaL_Reg>({{"clear", IndexClear},
                                                     {"get", IndexGet},
                                                     {"range", IndexRange},
                                                     {"rank", IndexRank},
                                                     {"remove", IndexRemove},
                                                     {"set", IndexSet},
                                                     {"size", IndexSize},
                                                     {nullptr, nullptr}});
  DefineReference(lua, kIndexType, kMetamethods.data(), kMethods.data());
}

void CheckNeedsNoPlace(lua_State* lua, const EntityRef& ref, std::string_view name) {
  const Entity* service = TransactionOf(lua).service();
  if (service == nullptr) return;
  if (std::ranges::count(kNeedAPlace, name) > 0 ||
      (ref.entity == service && std::ranges::count(kMoveAThing, name) > 0)) {
    Raise(lua, "\"{}\" needs a Place, and a service is in none", name);
  }
}

bool PushServiceField(lua_State* lua, const EntityRef& ref, std::string_view name) {
  CheckNeedsNoPlace(lua, ref, name);
  ScriptTransaction& transaction = TransactionOf(lua);
  if (ref.entity == nullptr || ref.entity != transaction.service()) return false;
  const std::string& service = ref.entity->state.service();
  if (name == "key") PushKey(lua, service.substr(service.find('/') + 1));
  if (name == "index") PushReference(lua, kIndexType, transaction.AddRef(ref.entity));
  return name == "key" || name == "index";
}

void DiscardIndexChanges(PlaceContext& place, const Entity* owner) {
  const auto cached = place.script_queue().cached.find(HandleOf(owner));
  if (cached != place.script_queue().cached.end() && cached->second.index != nullptr)
    cached->second.index->Discard();
}

}  // namespace umwelt::scripting
