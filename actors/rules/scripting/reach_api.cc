#include "actors/rules/scripting/reach_api.h"

#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "actors/rules/core/calendar.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/life/population.h"
#include "actors/rules/scripting/controller_news.h"
#include "actors/rules/scripting/data_api.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/ids_api.h"
#include "actors/rules/scripting/reactions.h"
#include "actors/rules/scripting/script_timers.h"

namespace umwelt::scripting {
namespace {

// Takes a thing out of the Place, tentatively, to go elsewhere.
EntityRef& DetachThingAt(lua_State* lua, int index) {
  EntityRef& thing = EntityAt(lua, index);
  ScriptTransaction& transaction = BeginChange(lua, thing);
  const Entity& entity = *thing.entity;
  if (entity.kind->creature() || &entity == transaction.service())
    Raise(lua, "only things can be sent, and not a creature or a service");
  if (bulk::IsFluid(entity.kind->bulk()))
    RefuseIf(lua, Refuse(v1::OUTCOME_NOT_TIGHT, "{} would spill.", PhraseOf(thing)));
  RefuseIf(lua, transaction.CheckRemoval(thing));
  transaction.Detach(thing);
  return thing;
}

Entity& Vanish(ScriptTransaction& transaction, const EntityRef& ref) {
  Entity& thing = *transaction.Find(&ref);
  if (thing.holder == nullptr)
    EmitVisible(transaction.place(), {.verb = "vanish", .subject = &thing});
  for (const Entity* held : TreeOf(thing)) BeginRespawn(transaction.place(), held->id);
  return thing;
}

// One thing, a list of them, or nil.
std::vector<const EntityRef*> ParcelAt(lua_State* lua, int index, EntityId recipient) {
  std::vector<const EntityRef*> things;
  size_t entities = 0;
  const auto add = [&](int at) {
    const auto tree = TreeOf(*things.emplace_back(&DetachThingAt(lua, at))->entity);
    if (recipient != EntityId::kNone && std::ranges::count(tree, recipient, &Entity::id) > 0)
      Raise(lua, "a message cannot have its own recipient in it");
    entities += tree.size();
    if (entities > kMaxThingsInLetter)
      RefuseIf(lua, Refuse(v1::OUTCOME_TOO_BULKY, "That is too much to send at once."));
  };
  if (lua_istable(lua, index)) {
    for (lua_Integer next = 1; lua_geti(lua, index, next) != LUA_TNIL; ++next) {
      add(lua_gettop(lua));
      lua_pop(lua, 1);
    }
  } else if (!lua_isnoneornil(lua, index)) {
    add(index);
  }
  return things;
}

int EntitySend(lua_State* lua) {
  EntityRef& sender = RefAt(lua, 1);
  ScriptTransaction& transaction = BeginRowChange(lua, sender);
  v1::Letter letter;
  *letter.mutable_from() = AddressAt(lua, 1);
  *letter.mutable_to() = AddressAt(lua, 2);
  letter.set_name(std::string(NameAt(lua, 3, "a message's name")));
  if (!WorldOf(lua).scripts()->HandlesLetter(letter.name()))
    Raise(lua, "no script has \"{}\" among its messages", letter.name());
  letter.set_chain(transaction.place().script_queue().letter_chain + 1);
  if (letter.chain() > kMaxLetterChain)
    Raise(lua, "it would follow a chain of {} messages", kMaxLetterChain);
  *letter.mutable_data() = DataAt(lua, 4, "a message's data");
  std::vector<const EntityRef*> parcel = ParcelAt(lua, 5, EntityId{letter.to().id()});
  transaction.Defer([&transaction, letter = std::move(letter), parcel = std::move(parcel)] {
    std::vector<Entity*> things;
    things.reserve(parcel.size());
    for (const EntityRef* ref : parcel) things.push_back(&Vanish(transaction, *ref));
    transaction.place().Post(letter, things);
  });
  return 0;
}

int EntityEnter(lua_State* lua) {
  EntityRef& ref = EntityAt(lua, 1);
  const std::string_view place_key = TextAt(lua, 2, "a Place");
  const World& world = WorldOf(lua);
  const v1::Place& place =
      RequireKnown(lua, world.FindPlace(PlaceId(place_key)), "Place", place_key);
  if (!world.IsTemplate(place))
    Raise(lua, "the region of \"{}\" is not `instanced`; use teleport", place_key);
  const std::string key = KeyAt(lua, 3, "an instance's key");
  const EntityId to = IdInCopy(PlaceId(place_key), CopyNumber(place.region(), key));
  ScriptTransaction& transaction = BeginChange(lua, ref);
  const bool creature = ref.entity->kind->creature();
  if (!creature) DetachThingAt(lua, 1);
  transaction.Defer([&transaction, &ref, creature, key, to] {
    Entity& entity = creature ? *transaction.Find(&ref) : Vanish(transaction, ref);
    entity.state.set_instance(key);
    creature ? QueueDeparture(transaction.place(), entity, to)
             : transaction.place().Export(entity, to);
  });
  return 0;
}

int PlaceInstance(lua_State* lua) {
  if (RefAt(lua, 1).entity != nullptr) Raise(lua, "this is for the Place, `here`");
  const std::string& key = TransactionOf(lua).place().shard_lease().instance.key;
  key.empty() ? lua_pushnil(lua) : PushKey(lua, key);
  return 1;
}

int EntityNotify(lua_State* lua) {
  EntityRef& ref = EntityAt(lua, 1);
  v1::Percept percept;
  percept.mutable_note()->set_name(std::string(NameAt(lua, 2, "a note's name")));
  *percept.mutable_note()->mutable_data() = DataAt(lua, 3, "a note's data");
  percept.set_text(MessageAt(lua, 4));
  ScriptTransaction& transaction = BeginChange(lua, ref);
  if (!ref.entity->player()) return 0;
  transaction.Defer([&transaction, &ref, percept = std::move(percept)] {
    TellPlayer(transaction.place(), *transaction.Find(&ref), percept);
  });
  return 0;
}

int EntityEvery(lua_State* lua) {
  EntityRef& owner = RefAt(lua, 1);
  const std::string name(NameAt(lua, 2, "a timer"));
  const std::string every(NameAt(lua, 3, "when a timer repeats"));
  if (!NextByCalendar(every, ContextOf(lua).now)) {
    Raise(lua, "a timer cannot repeat every \"{}\"; write it like {}", every,
          R"("hour :30", "day 04:00", "monday 04:00" or "month 1 04:00")");
  }
  // That checks the timer's name, and makes room for it.
  lua_getfield(lua, 1, "schedule");
  lua_pushvalue(lua, 1);
  lua_pushvalue(lua, 2);
  lua_pushnumber(lua, 1);
  lua_call(lua, 3, 0);
  SetRepeatingTimer(BeginRowChange(lua, owner), owner, name, every);
  return 0;
}

constexpr auto kReachMethods = std::to_array<luaL_Reg>({
    {"enter", EntityEnter},
    {"every", EntityEvery},
    {"id", IdOfEntity},
    {"instance", PlaceInstance},
    {"notify", EntityNotify},
    {"send", EntitySend},
    {nullptr, nullptr},
});

}  // namespace

const luaL_Reg* ReachMethods() { return kReachMethods.data(); }

}  // namespace umwelt::scripting
