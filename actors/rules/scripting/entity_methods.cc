// The methods of entities and of the Place.
#include <algorithm>
#include <array>
#include <cmath>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/stimuli/appearance.h"
#include "actors/rules/stimuli/media.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/owners.h"
#include "actors/rules/scripting/entity_arguments.h"

namespace umwelt::scripting {
namespace {

constexpr double kMostIntensity = 1e9;

const v1::Kind& KindAt(lua_State* lua, int index) {
  const std::string_view key = TextAt(lua, index, "a kind");
  return Known(lua, WorldOf(lua).FindKind(key), "kind", key);
}

const std::string& InfluenceAt(lua_State* lua, int index) {
  const std::string_view key = TextAt(lua, index, "an influence");
  return Known(lua, WorldOf(lua).FindInfluence(key), "influence", key).key();
}

Millis SpanOf(double seconds) { return Millis(std::llround(seconds * 1000)); }

// Holders first, and otherwise in order of arrival. `kind` may be null.
std::vector<Entity*> Within(lua_State* lua, const Piece& holder, const v1::Kind* kind) {
  Draft& draft = DraftOf(lua);
  std::vector<Entity*> all = holder.entity != nullptr ? std::vector(holder.entity->contents.begin(),
                                                                    holder.entity->contents.end())
                                                      : draft.Standing();
  for (size_t next = 0; next < all.size(); ++next)
    all.insert(all.end(), all[next]->contents.begin(), all[next]->contents.end());
  Charge(lua, static_cast<int64_t>(all.size()));
  std::erase_if(
      all, [&](const Entity* each) { return kind != nullptr && !IsA(*each->kind, kind->key()); });
  return all;
}

int EntityFind(lua_State* lua) {
  const Piece& holder = PieceAt(lua, 1);
  const std::vector<Entity*> all = Within(lua, holder, &KindAt(lua, 2));
  all.empty() ? lua_pushnil(lua) : PushEntity(lua, all.front());
  return 1;
}

int EntityAll(lua_State* lua) {
  const Piece& holder = PieceAt(lua, 1);
  const std::vector<Entity*> all =
      Within(lua, holder, lua_isnoneornil(lua, 2) ? nullptr : &KindAt(lua, 2));
  lua_createtable(lua, static_cast<int>(all.size()), 0);
  for (lua_Integer position = 0; Entity * each : all) {
    PushEntity(lua, each);
    lua_rawseti(lua, -2, ++position);
  }
  return 1;
}

int EntityIs(lua_State* lua) {
  const Entity* entity = PieceAt(lua, 1).entity;
  const v1::Kind& kind = KindAt(lua, 2);
  return PushFlag(lua, entity != nullptr && IsA(*entity->kind, kind.key()));
}

int EntitySeemsToBe(lua_State* lua) {
  const Entity& entity = *EntityAt(lua, 1).entity;
  const v1::Kind& kind = KindAt(lua, 2);
  Description::Subject subject{entity.id, entity.handle, *entity.kind, entity.state};
  for (const Entity* held : entity.contents) {
    if (held->state.holding() == v1::HOLDING_WORN) subject.worn.push_back(held->kind);
  }
  Charge(lua, std::ssize(entity.contents));
  return PushFlag(lua, IsA(Description::Seeming(WorldOf(lua), subject), kind.key()));
}

int EntityDistance(lua_State* lua) {
  const Time now = ContextOf(lua).now;
  const Vec own = EntityAt(lua, 1).entity->motion().At(now);
  lua_pushnumber(lua, Distance(own, EntityAt(lua, 2).entity->motion().At(now)));
  return 1;
}

int EntityUnder(lua_State* lua) {
  const Entity& entity = *EntityAt(lua, 1).entity;
  const std::string& key = InfluenceAt(lua, 2);
  return PushFlag(
      lua, std::ranges::count(entity.state.influences(), key, &v1::InfluenceState::key) > 0 ||
               std::ranges::count(entity.kind->influences(), key) > 0);
}

int EntityFits(lua_State* lua) {
  const Piece& thing = EntityAt(lua, 1);
  const Piece& holder = PieceAt(lua, 2);
  return PushFlag(lua, !thing.gone && !holder.gone && !DraftOf(lua).CheckMove(thing, holder));
}

int EntityMove(lua_State* lua) {
  Piece& thing = EntityAt(lua, 1);
  Piece& holder = Present(lua, PieceAt(lua, 2));
  Draft& draft = Changing(lua, thing);
  Obey(lua, draft.CheckMove(thing, holder));
  draft.Move(thing, holder);
  return 0;
}

int EntityCreate(lua_State* lua) {
  Piece& holder = PieceAt(lua, 1);
  const v1::Kind& kind = KindAt(lua, 2);
  Draft& draft = Changing(lua, holder);
  if (draft.site().contents.all().size() >= kMaxEntitiesForCreate)
    Raise(lua, "the Place has {} entities already", kMaxEntitiesForCreate);
  const int made = draft.Conceive(kind);
  Obey(lua, draft.CheckMove(draft[made], holder));
  draft.Settle(draft[made], holder);
  PushReference(lua, kEntityType, made);
  return 1;
}

int EntityDestroy(lua_State* lua) {
  Piece& piece = EntityAt(lua, 1);
  Draft& draft = Changing(lua, piece);
  if (piece.entity->player()) Raise(lua, "a player cannot be destroyed, only killed");
  Obey(lua, draft.CheckRemoval(piece));
  draft.Destroy(piece);
  return 0;
}

int EntityKill(lua_State* lua) {
  Piece& piece = EntityAt(lua, 1);
  Draft& draft = Changing(lua, piece);
  if (!piece.entity->kind->has_life())
    Raise(lua, "\"{}\" cannot die, as its kind has no `life`", piece.entity->kind->key());
  draft.Kill(piece);
  return 0;
}

int EntityTeleport(lua_State* lua) {
  Piece& piece = EntityAt(lua, 1);
  const std::string_view key = TextAt(lua, 2, "a Place");
  const v1::Place& to = Known(lua, WorldOf(lua).FindPlace(PlaceId(key)), "Place", key);
  Draft& draft = Changing(lua, piece);
  if (bulk::IsFluid(piece.entity->kind->bulk()))
    Obey(lua, Refuse(v1::OUTCOME_NOT_TIGHT, "{} would spill.", PhraseOf(piece)));
  Obey(lua, draft.CheckRemoval(piece));
  draft.Teleport(piece, to);
  return 0;
}

int EntityInfluence(lua_State* lua) {
  Piece& piece = EntityAt(lua, 1);
  const std::string& key = InfluenceAt(lua, 2);
  const double seconds =
      lua_isnoneornil(lua, 3) ? 0 : NumberAt(lua, 3, "seconds", kLeastDelaySeconds, kMostSeconds);
  ChangingRow(lua, piece).Influence(piece, key, SpanOf(seconds));
  return 0;
}

int EntityLift(lua_State* lua) {
  Piece& piece = EntityAt(lua, 1);
  const std::string& key = InfluenceAt(lua, 2);
  ChangingRow(lua, piece).Influence(piece, key, Millis(-1));
  return 0;
}

bool IsDeclared(lua_State* lua, const Piece& owner, std::string_view timer) {
  return !HandlersOf(DraftOf(lua).site(), owner.entity, Trigger::kTimer, timer).empty();
}

bool IsSet(lua_State* lua, const Piece& owner, std::string_view timer) {
  return std::ranges::count(DraftOf(lua).StateOf(owner).timers(), timer, &v1::ScriptTimer::name) >
         0;
}

// So that a slip is caught here and not when it comes due.
void CheckDeclared(lua_State* lua, const Piece& owner, std::string_view timer) {
  if (IsDeclared(lua, owner, timer)) return;
  Raise(lua, "\"{}\" has no \"{}\" among its timers",
        owner.entity != nullptr ? owner.entity->kind->key() : DraftOf(lua).site().place.key(),
        timer);
}

// One that no script declares any more gives way, if nothing else will do.
void MakeRoomForTimer(lua_State* lua, Piece& owner) {
  Draft& draft = DraftOf(lua);
  const auto& timers = draft.StateOf(owner).timers();
  if (timers.size() < kMaxTimers) return;
  const auto stale = std::ranges::find_if(
      timers, [&](const v1::ScriptTimer& each) { return !IsDeclared(lua, owner, each.name()); });
  if (stale == timers.end()) Raise(lua, "it has {} timers already", kMaxTimers);
  draft.SetTimer(owner, std::string(stale->name()), std::nullopt);
}

int EntitySchedule(lua_State* lua) {
  Piece& owner = PieceAt(lua, 1);
  const std::string name(NameAt(lua, 2, "a timer"));
  CheckDeclared(lua, owner, name);
  const double seconds = NumberAt(lua, 3, "seconds", kLeastDelaySeconds, kMostSeconds);
  Draft& draft = ChangingRow(lua, owner);
  if (!IsSet(lua, owner, name)) MakeRoomForTimer(lua, owner);
  draft.SetTimer(owner, name, ContextOf(lua).now + SpanOf(seconds));
  return 0;
}

int EntityCancel(lua_State* lua) {
  Piece& owner = PieceAt(lua, 1);
  const std::string name(NameAt(lua, 2, "a timer"));
  Draft& draft = ChangingRow(lua, owner);
  IsSet(lua, owner, name) ? draft.SetTimer(owner, name, std::nullopt)
                          : CheckDeclared(lua, owner, name);
  return 0;
}

int EntityShow(lua_State* lua) {
  Piece& subject = EntityAt(lua, 1);
  const std::string_view name = NameAt(lua, 2, "a verb");
  const Verb& verb = Known(lua, WorldOf(lua).FindVerb(name), "verb", name);
  if (verb.narration.empty()) Raise(lua, "\"{}\" has no narration", name);
  if (lua_isnoneornil(lua, 3)) {
    lua_settop(lua, 2);
    lua_newtable(lua);
  }
  const Arguments parts(lua, 3, "show", {"object", "target", "words"});
  const auto party = [&](const char* key) {
    return parts.Push(key) ? &Present(lua, EntityAt(lua, lua_gettop(lua))) : nullptr;
  };
  Piece* object = party("object");
  Piece* target = party("target");
  Changing(lua, subject).Show(verb, subject, object, target, parts.Text("words"));
  return 0;
}

int EntityEmit(lua_State* lua) {
  Piece& source = PieceAt(lua, 1);
  const Arguments given(lua, 2, "emit", {"medium", "what", "words", "intensity", "lasts"});
  const std::string medium = given.Text("medium");
  if (medium.empty()) Raise(lua, "emit needs a medium, such as \"sound\"");
  v1::Signal signal;
  signal.set_medium(Known(lua, WorldOf(lua).FindMedium(medium), "medium", medium).key());
  signal.set_what(given.Text("what"));
  signal.set_words(given.Text("words"));
  signal.set_intensity(given.Number("intensity", 0, kMostIntensity).value_or(1));
  signal.set_lasts_ms(SpanOf(given.Number("lasts", 0, kMostSeconds).value_or(0)).count());
  Changing(lua, source).Emit(source, std::move(signal));
  return 0;
}

int EntitySay(lua_State* lua) {
  Piece& speaker = PieceAt(lua, 1);
  v1::Signal signal;
  signal.set_medium(std::string(kSound));
  signal.set_intensity(1);
  signal.set_words(Sanitize(TextAt(lua, 2, "what is said")));
  if (!signal.words().empty()) Changing(lua, speaker).Emit(speaker, std::move(signal));
  return 0;
}

constexpr auto kEntityMethods = std::to_array<luaL_Reg>({
    {"all", EntityAll},
    {"cancel", EntityCancel},
    {"create", EntityCreate},
    {"destroy", EntityDestroy},
    {"distance", EntityDistance},
    {"emit", EntityEmit},
    {"find", EntityFind},
    {"fits", EntityFits},
    {"influence", EntityInfluence},
    {"is", EntityIs},
    {"kill", EntityKill},
    {"lift", EntityLift},
    {"move", EntityMove},
    {"say", EntitySay},
    {"schedule", EntitySchedule},
    {"seems_to_be", EntitySeemsToBe},
    {"show", EntityShow},
    {"teleport", EntityTeleport},
    {"under", EntityUnder},
    {nullptr, nullptr},
});

}  // namespace

const luaL_Reg* EntityMethods() { return kEntityMethods.data(); }

}  // namespace umwelt::scripting
