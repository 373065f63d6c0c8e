// The methods of entities and of the Place.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/mind/state/beliefs.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/entity_arguments.h"
#include "actors/rules/scripting/owners.h"
#include "actors/rules/scripting/rank_index.h"
#include "actors/rules/scripting/space_api.h"
#include "actors/rules/scripting/stack_api.h"
#include "actors/rules/stimuli/appearance.h"
#include "actors/rules/stimuli/media.h"

namespace umwelt::scripting {
namespace {

constexpr double kMaxIntensity = 1e9;

const std::string& InfluenceAt(lua_State* lua, int index) {
  const std::string_view key = TextAt(lua, index, "an influence");
  return RequireKnown(lua, WorldOf(lua).FindInfluence(key), "influence", key).key();
}

Millis SpanOf(double seconds) { return Millis(std::llround(seconds * 1000)); }

int EntityFind(lua_State* lua) {
  const EntityRef& holder = RefAt(lua, 1);
  const std::vector<Entity*> all = EntitiesWithin(lua, holder, &KindAt(lua, 2));
  all.empty() ? lua_pushnil(lua) : PushEntity(lua, all.front());
  return 1;
}

int EntityAll(lua_State* lua) {
  const EntityRef& holder = RefAt(lua, 1);
  return PushEntities(
      lua, EntitiesWithin(lua, holder, lua_isnoneornil(lua, 2) ? nullptr : &KindAt(lua, 2)));
}

int EntityIs(lua_State* lua) {
  const Entity* entity = RefAt(lua, 1).entity;
  const v1::Kind& kind = KindAt(lua, 2);
  return PushFlag(lua, entity != nullptr && IsA(*entity->kind, kind.key()));
}

Appearance::Subject LooksOf(lua_State* lua, const Entity& entity) {
  Appearance::Subject subject{entity.id, entity.handle, *entity.kind, entity.state};
  for (const Entity* held : entity.contents) {
    if (held->state.holding() == v1::HOLDING_WORN) subject.worn.push_back(held->kind);
  }
  Charge(lua, std::ssize(entity.contents));
  return subject;
}

int EntitySeemsToBe(lua_State* lua) {
  const Entity& entity = *EntityAt(lua, 1).entity;
  const v1::Kind& kind = KindAt(lua, 2);
  return PushFlag(lua,
                  IsA(Appearance::ApparentKind(WorldOf(lua), LooksOf(lua, entity)), kind.key()));
}

// A brain saves its state as soon as this changes.
int EntityBlame(lua_State* lua) {
  constexpr size_t kBytesPerInstruction = 8;
  const std::string& saved = EntityAt(lua, 1).entity->state.inner();
  const Appearance::Subject other = LooksOf(lua, *EntityAt(lua, 2).entity);
  Charge(lua, static_cast<int64_t>(saved.size() / kBytesPerInstruction));
  const EntityId identity =
      Appearance::ApparentIdentity(other, Appearance::ApparentKind(WorldOf(lua), other));
  v1::InnerState inner;
  inner.ParseFromString(saved);
  double blame = 0;
  for (const v1::Belief& belief : inner.brain().mind().beliefs())
    blame += BlameIn(belief, identity);
  lua_pushnumber(lua, std::min(blame, 1.0));
  return 1;
}

int EntityDistance(lua_State* lua) {
  const Entity& self = *EntityAt(lua, 1).entity;
  lua_pushnumber(lua,
                 Distance(TransactionOf(lua).place().SpotOf(self), SpotAt(lua, 2, "the other")));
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
  const EntityRef& thing = EntityAt(lua, 1);
  const EntityRef& holder = RefAt(lua, 2);
  return PushFlag(lua, !thing.gone && !holder.gone && !TransactionOf(lua).CheckMove(thing, holder));
}

int EntityMove(lua_State* lua) {
  EntityRef& thing = EntityAt(lua, 1);
  EntityRef& holder = RequirePresent(lua, RefAt(lua, 2));
  ScriptTransaction& transaction = BeginChange(lua, thing);
  RefuseIf(lua, transaction.CheckMove(thing, holder));
  transaction.Move(thing, holder);
  return 0;
}

// After the kind come a point, a count, or both.
int EntityCreate(lua_State* lua) {
  EntityRef& holder = RefAt(lua, 1);
  const v1::Kind& kind = KindAt(lua, 2);
  if (kind.key().starts_with(kServiceKindPrefix))
    Raise(lua, "a service is made by a message to it");
  const bool at_point = !lua_isnoneornil(lua, 3) && lua_type(lua, 3) != LUA_TNUMBER;
  const int count_index = lua_type(lua, 3) == LUA_TNUMBER ? 3 : 4;
  const uint64_t count = lua_isnoneornil(lua, count_index) ? 1 : CountAt(lua, count_index);
  const uint64_t each = kind.stacks() ? count : 1;
  std::optional<int> first;
  for (uint64_t done = 0; done < count; done += each) {
    ScriptTransaction& transaction = BeginCreation(lua, holder);
    const int made = transaction.CreateDetached(kind, each);
    RefuseIf(lua, transaction.CheckMove(transaction[made], holder));
    std::optional<Vec> spot;
    if (at_point) {
      if (holder.entity != nullptr) Raise(lua, "only `here` can create at a position");
      spot = DestinationAt(lua, 3, transaction[made]);
    }
    transaction.Insert(transaction[made], holder, spot);
    first = first.value_or(made);
  }
  first ? PushReference(lua, kEntityType, *first) : lua_pushnil(lua);
  return 1;
}

int EntityDestroy(lua_State* lua) {
  EntityRef& ref = EntityAt(lua, 1);
  ScriptTransaction& transaction = BeginChange(lua, ref);
  if (ref.entity->player()) Raise(lua, "a player cannot be destroyed, only killed");
  RefuseIf(lua, transaction.CheckRemoval(ref));
  transaction.Destroy(ref);
  return 0;
}

int EntityKill(lua_State* lua) {
  EntityRef& ref = EntityAt(lua, 1);
  ScriptTransaction& transaction = BeginChange(lua, ref);
  if (!ref.entity->kind->has_life())
    Raise(lua, "\"{}\" cannot die, as its kind has no `life`", ref.entity->kind->key());
  transaction.Kill(ref);
  return 0;
}

int EntityTeleport(lua_State* lua) {
  EntityRef& ref = EntityAt(lua, 1);
  const std::string_view key = TextAt(lua, 2, "a Place");
  const v1::Place& to = RequireKnown(lua, WorldOf(lua).FindPlace(PlaceId(key)), "Place", key);
  ScriptTransaction& transaction = BeginChange(lua, ref);
  if (!transaction.place().CanReach(PlaceId(key)))
    Raise(lua, "\"{}\" is in an instanced region, so use `enter`", key);
  if (bulk::IsFluid(ref.entity->kind->bulk()))
    RefuseIf(lua, Refuse(v1::OUTCOME_NOT_TIGHT, "{} would spill.", PhraseOf(ref)));
  RefuseIf(lua, transaction.CheckRemoval(ref));
  transaction.Teleport(ref, to);
  return 0;
}

int EntityInfluence(lua_State* lua) {
  EntityRef& ref = EntityAt(lua, 1);
  const std::string& key = InfluenceAt(lua, 2);
  const double seconds =
      lua_isnoneornil(lua, 3) ? 0 : NumberAt(lua, 3, "seconds", kMinDelaySeconds, kMaxSeconds);
  BeginRowChange(lua, ref).Influence(ref, key, SpanOf(seconds));
  return 0;
}

int EntityLift(lua_State* lua) {
  EntityRef& ref = EntityAt(lua, 1);
  const std::string& key = InfluenceAt(lua, 2);
  BeginRowChange(lua, ref).Influence(ref, key, Millis(-1));
  return 0;
}

bool IsDeclared(lua_State* lua, const EntityRef& owner, std::string_view timer) {
  return !HandlersOf(TransactionOf(lua).place(), owner.entity, Trigger::kTimer, timer).empty();
}

bool IsSet(lua_State* lua, const EntityRef& owner, std::string_view timer) {
  return std::ranges::count(TransactionOf(lua).StateOf(owner).timers(), timer,
                            &v1::ScriptTimer::name) > 0;
}

// Catches a misspelt timer now, and not when it comes due.
void CheckDeclared(lua_State* lua, const EntityRef& owner, std::string_view timer) {
  if (IsDeclared(lua, owner, timer)) return;
  Raise(lua, "\"{}\" has no \"{}\" among its timers",
        KeyOf(TransactionOf(lua).place(), owner.entity), timer);
}

// At the limit, drops a timer that no script declares any more.
void MakeRoomForTimer(lua_State* lua, EntityRef& owner) {
  ScriptTransaction& transaction = TransactionOf(lua);
  const auto& timers = transaction.StateOf(owner).timers();
  if (timers.size() < kMaxTimers) return;
  const auto stale = std::ranges::find_if(
      timers, [&](const v1::ScriptTimer& each) { return !IsDeclared(lua, owner, each.name()); });
  if (stale == timers.end()) Raise(lua, "it has {} timers already", kMaxTimers);
  transaction.SetTimer(owner, std::string(stale->name()), std::nullopt);
}

int EntitySchedule(lua_State* lua) {
  EntityRef& owner = RefAt(lua, 1);
  const std::string name(NameAt(lua, 2, "a timer"));
  CheckDeclared(lua, owner, name);
  const double seconds = NumberAt(lua, 3, "seconds", kMinDelaySeconds, kMaxSeconds);
  ScriptTransaction& transaction = BeginRowChange(lua, owner);
  if (!IsSet(lua, owner, name)) MakeRoomForTimer(lua, owner);
  transaction.SetTimer(owner, name, ContextOf(lua).now + SpanOf(seconds));
  return 0;
}

int EntityCancel(lua_State* lua) {
  EntityRef& owner = RefAt(lua, 1);
  const std::string name(NameAt(lua, 2, "a timer"));
  ScriptTransaction& transaction = BeginRowChange(lua, owner);
  IsSet(lua, owner, name) ? transaction.SetTimer(owner, name, std::nullopt)
                          : CheckDeclared(lua, owner, name);
  return 0;
}

int EntityShow(lua_State* lua) {
  EntityRef& subject = EntityAt(lua, 1);
  const std::string_view name = NameAt(lua, 2, "a verb");
  const Verb& verb = RequireKnown(lua, WorldOf(lua).FindVerb(name), "verb", name);
  if (verb.narration.empty()) Raise(lua, "\"{}\" has no narration", name);
  if (lua_isnoneornil(lua, 3)) {
    lua_settop(lua, 2);
    lua_newtable(lua);
  }
  const Arguments parts(lua, 3, "show", {"object", "target", "words"});
  const auto party = [&](const char* key) {
    return parts.Push(key) ? &RequirePresent(lua, EntityAt(lua, lua_gettop(lua))) : nullptr;
  };
  EntityRef* object = party("object");
  EntityRef* target = party("target");
  BeginChange(lua, subject).Show(verb, subject, object, target, parts.Text("words"));
  return 0;
}

int EntityEmit(lua_State* lua) {
  EntityRef& source = RefAt(lua, 1);
  const Arguments given(lua, 2, "emit", {"medium", "what", "words", "intensity", "lasts"});
  const std::string medium = given.Text("medium");
  if (medium.empty()) Raise(lua, "emit needs a medium, such as \"sound\"");
  v1::Signal signal;
  signal.set_medium(RequireKnown(lua, WorldOf(lua).FindMedium(medium), "medium", medium).key());
  signal.set_what(given.Text("what"));
  signal.set_words(given.Text("words"));
  signal.set_intensity(given.Number("intensity", 0, kMaxIntensity).value_or(1));
  signal.set_lasts_ms(SpanOf(given.Number("lasts", 0, kMaxSeconds).value_or(0)).count());
  BeginChange(lua, source).Emit(source, std::move(signal));
  return 0;
}

int EntitySay(lua_State* lua) {
  EntityRef& speaker = RefAt(lua, 1);
  v1::Signal signal;
  signal.set_medium(std::string(kSound));
  signal.set_intensity(1);
  signal.set_words(Sanitize(TextAt(lua, 2, "what is said")));
  if (!signal.words().empty()) BeginChange(lua, speaker).Emit(speaker, std::move(signal));
  return 0;
}

constexpr auto kEntityMethods = std::to_array<luaL_Reg>({
    {"all", EntityAll},
    {"blame", EntityBlame},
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

std::vector<Entity*> EntitiesWithin(lua_State* lua, const EntityRef& holder, const v1::Kind* kind) {
  ScriptTransaction& transaction = TransactionOf(lua);
  std::vector<Entity*> all = holder.entity != nullptr ? std::vector(holder.entity->contents.begin(),
                                                                    holder.entity->contents.end())
                                                      : transaction.TopLevelEntities();
  for (size_t next = 0; next < all.size(); ++next)
    all.insert(all.end(), all[next]->contents.begin(), all[next]->contents.end());
  Charge(lua, static_cast<int64_t>(all.size()));
  std::erase_if(all, [&](const Entity* each) {
    return kind != nullptr ? !IsA(*each->kind, kind->key()) : IsIndexPage(*each);
  });
  return all;
}

ScriptTransaction& BeginCreation(lua_State* lua, EntityRef& ref) {
  ScriptTransaction& transaction = BeginChange(lua, ref);
  // Many services share a Place, and each has a limit of its own.
  if (transaction.service() == nullptr &&
      transaction.place().contents().all().size() >= kMaxEntitiesForCreate)
    Raise(lua, "the Place has {} entities already", kMaxEntitiesForCreate);
  return transaction;
}

const luaL_Reg* EntityMethods() { return kEntityMethods.data(); }

}  // namespace umwelt::scripting
