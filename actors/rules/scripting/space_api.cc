#include "actors/rules/scripting/space_api.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "actors/rules/ground/footing.h"
#include "actors/rules/place/context/spots.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/points.h"

namespace umwelt::scripting {
namespace {

constexpr double kAnyNumber = std::numeric_limits<double>::max();
// In metres a second.
constexpr double kMaxScriptedSpeed = 1000;
// How many cells can be looked at for the cost of one instruction.
constexpr double kCellsPerInstruction = 2;

// Checks a method's `self`, which is missing if the script wrote "." for ":".
ScriptTransaction& PlaceAt(lua_State* lua, int index) {
  if (RefAt(lua, index).entity != nullptr) Raise(lua, "this is for the Place, `here`");
  return TransactionOf(lua);
}

// Null for a point.
const Entity* EntityOrPointAt(lua_State* lua, int index) {
  return luaL_testudata(lua, index, kEntityType) != nullptr ? EntityAt(lua, index).entity : nullptr;
}

Vec SpotWithinAt(lua_State* lua, int index) {
  const v1::Place& place = TransactionOf(lua).place().definition();
  const Vec spot = SpotAt(lua, index, "the position");
  if (!Contains(place, spot)) {
    Raise(lua, "{}, {}, {} is outside this Place, which is {} by {} m and {} m high", spot.x,
          spot.y, spot.z, place.extent().x(), place.extent().y(), place.extent().z());
  }
  return spot;
}

// The ground as it is for the body at `index`, or for a narrow one if that is nil.
Footing FootingAt(lua_State* lua, int index, const Ground& ground) {
  return Footing(ground,
                 lua_isnoneornil(lua, index) ? 0 : FrontalAreaOf(*EntityAt(lua, index).entity));
}

void ChargeForCells(lua_State* lua, double cells) {
  Charge(lua, std::llround(cells / kCellsPerInstruction));
}

double CellsAcross(const Footing& footing) {
  return std::max(1.0, 2 * footing.overhang() / footing.ground().cell_size());
}

int PlaceContains(lua_State* lua) {
  const v1::Place& place = PlaceAt(lua, 1).place().definition();
  return PushFlag(lua, Contains(place, SpotAt(lua, 2, "the position")));
}

template <bool kBeyond>
int PlaceNear(lua_State* lua) {
  ScriptTransaction& transaction = PlaceAt(lua, 1);
  const Vec spot = SpotAt(lua, 2, "the position");
  const double metres = NumberAt(lua, 3, "metres", 0, kAnyNumber);
  const v1::Kind* kind = lua_isnoneornil(lua, 4) ? nullptr : &KindAt(lua, 4);
  std::vector<Entity*> near = kBeyond ? transaction.place().lasting().GhostsNear(spot, metres)
                                      : transaction.Near(spot, metres);
  Charge(lua, std::ssize(near) + std::ssize(transaction.refs()));
  if (kind != nullptr)
    std::erase_if(near, [&](const Entity* each) { return !IsA(*each->kind, kind->key()); });
  return PushEntities(lua, near);
}

// As for the senses, an entity is not hidden by the cell that it is in. A point is.
int PlaceIsClear(lua_State* lua) {
  const ScriptTransaction& transaction = PlaceAt(lua, 1);
  const PlaceContext& place = transaction.place();
  const std::string_view key = TextAt(lua, 4, "a medium");
  const v1::Medium& medium = RequireKnown(lua, place.world().FindMedium(key), "medium", key);
  const Ground* ground = transaction.ground();
  bool blocked = false;
  const auto end_at = [&](int index) {
    if (const Entity* entity = EntityOrPointAt(lua, index)) return entity->LineEndAt(place.now());
    const Vec spot = SpotAt(lua, index, "an end of the line");
    blocked = blocked || !Contains(place.definition(), spot) ||
              (ground != nullptr && Passes(ground->TerrainAt(ground->CellAt(spot)), key) == 0);
    return LineEnd{spot};
  };
  const LineEnd from = end_at(2);
  const LineEnd to = end_at(3);
  double share = blocked ? 0 : 1;
  if (!blocked && ground != nullptr) {
    ChargeForCells(lua, Distance(from.spot, to.spot) / ground->cell_size());
    share = ground->Trace(from, to, medium).gain;
  }
  PushFlag(lua, share > 0);
  lua_pushnumber(lua, share);
  return 2;
}

int PlaceIsWalkable(lua_State* lua) {
  const ScriptTransaction& transaction = PlaceAt(lua, 1);
  const v1::Place& place = transaction.place().definition();
  const Vec from = SpotAt(lua, 2, "an end of the line");
  const Vec to = lua_isnoneornil(lua, 3) ? from : SpotAt(lua, 3, "an end of the line");
  const bool within = Contains(place, from) && Contains(place, to);
  const Ground* ground = transaction.ground();
  if (!within || ground == nullptr) return PushFlag(lua, within);
  const Footing footing = FootingAt(lua, 4, *ground);
  const double across = CellsAcross(footing);
  ChargeForCells(lua, across * (across + (Distance(from, to) / ground->cell_size())));
  return PushFlag(lua, footing.CanWalk(from, to));
}

int PlaceWalkableNear(lua_State* lua) {
  const ScriptTransaction& transaction = PlaceAt(lua, 1);
  const Vec spot = ClampToPlace(transaction.place().definition(), SpotAt(lua, 2, "the position"));
  std::optional<Vec> found = spot;
  if (const Ground* ground = transaction.ground()) {
    const Footing footing = FootingAt(lua, 3, *ground);
    if (!footing.CanStandAt(spot)) found = footing.Nearest(spot);
    const double cells =
        found ? Distance(*found, spot) / ground->cell_size() : Footing::kMaxNearest;
    ChargeForCells(lua, 4 * cells * cells * CellsAcross(footing));
  }
  found ? PushPoint(lua, *found) : lua_pushnil(lua);
  return 1;
}

int PlaceTerrainAt(lua_State* lua) {
  const ScriptTransaction& transaction = PlaceAt(lua, 1);
  const Vec spot = SpotWithinAt(lua, 2);
  if (const Ground* ground = transaction.ground()) {
    const TerrainId terrain = transaction.TerrainOf(ground->CellAt(spot));
    PushText(lua, WorldOf(lua).content().terrains(terrain).key());
  } else {
    lua_pushnil(lua);
  }
  return 1;
}

int PlaceSetTerrain(lua_State* lua) {
  ScriptTransaction& transaction = PlaceAt(lua, 1);
  const Ground* ground = transaction.ground();
  if (ground == nullptr) Raise(lua, "this Place has no ground, and so no cells");
  const Cell cell = ground->CellAt(SpotWithinAt(lua, 2));
  if (!CellsOf(transaction.place().definition()).Contains(cell))
    Raise(lua, "that cell is beyond a border, and only the Place that has it can set it");
  const std::string_view key = TextAt(lua, 3, "a terrain");
  const std::optional<TerrainId> terrain = FindTerrain(WorldOf(lua), key);
  if (!terrain) Raise(lua, "the world has no terrain \"{}\"", key);
  if (!BeginChange(lua, RefAt(lua, 1)).SetCell(cell, *terrain))
    Raise(lua, "{} cells differ from the Place's map already", PlaceGround::kMaxChangedCells);
  return 0;
}

constexpr auto kPlaceMethods = std::to_array<luaL_Reg>({
    {"contains", PlaceContains},
    {"is_clear", PlaceIsClear},
    {"is_walkable", PlaceIsWalkable},
    {"near", PlaceNear<false>},
    {"near_beyond", PlaceNear<true>},
    {"set_terrain", PlaceSetTerrain},
    {"terrain_at", PlaceTerrainAt},
    {"walkable_near", PlaceWalkableNear},
});

void AssignPosition(lua_State* lua, EntityRef& ref) {
  ScriptTransaction& transaction = BeginChange(lua, ref);
  const Vec spot = DestinationAt(lua, 3, ref);
  if (ref.entity->holder != nullptr) {
    EntityRef& here = transaction[ScriptTransaction::kPlace];
    RefuseIf(lua, transaction.CheckMove(ref, here));
    transaction.Move(ref, here);
  }
  transaction.SetPosition(ref, spot);
}

}  // namespace

bool PushSpaceField(lua_State* lua, const EntityRef& ref, std::string_view name) {
  const Entity* entity = ref.entity;
  if (entity == nullptr) {
    const auto* method = std::ranges::find(
        kPlaceMethods, name, [](const luaL_Reg& each) { return std::string_view(each.name); });
    if (method == kPlaceMethods.end()) return false;
    lua_pushcfunction(lua, method->func);
  } else if (name == "position") {
    PushPoint(lua, TransactionOf(lua).place().SpotOf(*entity));
  } else if (name == "facing") {
    lua_pushnumber(lua, entity->state.facing());
  } else if (name == "speed") {
    lua_pushnumber(lua, entity->speed());
  } else if (name == "beyond" && entity->owner != nullptr) {
    PushFlag(lua, true);
  } else {
    return false;
  }
  return true;
}

bool AssignSpaceField(lua_State* lua, EntityRef& ref, std::string_view name) {
  if (ref.entity == nullptr || (name != "position" && name != "facing" && name != "speed"))
    return false;
  const int type = lua_type(lua, 3);
  const bool only_for_a_property = type == LUA_TSTRING || type == LUA_TBOOLEAN ||
                                   (name == "position" && type == LUA_TNUMBER) ||
                                   (name != "speed" && type == LUA_TNIL);
  if (only_for_a_property) return false;
  if (ref.entity->exit != nullptr) Raise(lua, "the {} of an exit's door cannot be set", name);
  if (name == "position") {
    AssignPosition(lua, ref);
  } else if (name == "facing") {
    const double degrees = WrapDegrees(NumberAt(lua, 3, name, -kAnyNumber, kAnyNumber));
    BeginChange(lua, ref).SetFacing(ref, degrees);
  } else if (lua_isnil(lua, 3)) {
    BeginChange(lua, ref).SetSpeed(ref, std::nullopt);
  } else {
    const double speed = NumberAt(lua, 3, name, 0, kMaxScriptedSpeed);
    BeginChange(lua, ref).SetSpeed(ref, speed);
  }
  return true;
}

Vec SpotAt(lua_State* lua, int index, std::string_view what) {
  const ScriptTransaction& transaction = TransactionOf(lua);
  const Entity* entity = EntityOrPointAt(lua, index);
  return entity != nullptr ? transaction.place().SpotOf(*entity)
                           : PointAt(lua, index, what, transaction.ground());
}

Vec DestinationAt(lua_State* lua, int index, const EntityRef& ref) {
  const Vec spot = SpotWithinAt(lua, index);
  const Ground* ground = TransactionOf(lua).ground();
  const v1::Place& place = TransactionOf(lua).place().definition();
  // Its neighbours would never learn of a thing so far into them.
  if (place.has_plot() &&
      BoundsOf(place).MetresFrom(spot) > WorldOf(lua).LandscapeOf(place).definition().overlap() / 2)
    Raise(lua, "{}, {} is too far beyond a border; use teleport, or send a message", spot.x,
          spot.y);
  if (ground == nullptr || !ref.entity->kind->creature()) return spot;
  const Footing footing(*ground, FrontalAreaOf(*ref.entity));
  if (!footing.CanStandAt(spot))
    RefuseIf(lua, Refuse(v1::OUTCOME_IMPOSSIBLE, "There is no room to stand there."));
  return footing.Settle(spot);
}

}  // namespace umwelt::scripting
