#include "actors/rules/scripting/reactions.h"

#include <chrono>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "actors/rules/core/causes_of_death.h"
#include "actors/rules/perception/attribute_reader.h"
#include "actors/rules/perception/perceived_position.h"
#include "actors/rules/perception/sense_model.h"
#include "actors/rules/place/life/life.h"
#include "actors/rules/place/travel/travel.h"
#include "actors/rules/scripting/controller_news.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/owners.h"
#include "actors/rules/scripting/points.h"
#include "actors/rules/scripting/script_timers.h"
#include "actors/rules/scripting/script_transaction.h"
#include "actors/rules/stimuli/media.h"

namespace umwelt::scripting {

// One event, and the owners of handlers that it has reached in one medium.
struct PendingEvent {
  struct Recipient {
    Handle handle;
    bool gets_words;
    std::optional<Vec> position;
  };

  std::string verb, medium, words, direction;
  EntityOrCopy subject, object, target;
  std::vector<Recipient> recipients;
  // The length of the chain of reactions that led to the event.
  uint32_t chain;
};

namespace {

// A handler gets all of the words or none: all, if a creature would make out this share of them.
constexpr double kMinShareOfWords = 1.0 / 3;

// The Place itself receives everything.
double ReceptionBy(PlaceContext& place, Entity* owner, const v1::Stimulus& stimulus,
                   Entity* origin) {
  if (owner == nullptr) return std::numeric_limits<double>::infinity();
  const SourcePtr from = origin != nullptr ? place.lasting().StateOf(*origin) : nullptr;
  return ReceptionByScript(place.world().medium(stimulus.medium()), stimulus, from.get(),
                           *place.lasting().StateOf(*owner), place.lasting().ground().get());
}

// Where an action seems to the owner to happen. Nothing if it comes from all around, or from
// another Place.
std::optional<Vec> PositionFor(PlaceContext& place, const Entity* owner,
                               const v1::Stimulus& stimulus, Entity* origin, double reception) {
  if (origin == nullptr || stimulus.hops() > 0) return std::nullopt;
  if (owner == nullptr) return place.SpotOf(*origin);
  const double metres = place.MetresBetween(*owner, *origin);
  const Precision precision = IsVisual(stimulus.medium()) ? Precision::BySight(reception, metres)
                                                          : Precision::ByEar(metres);
  return precision.Place(place.SpotOf(*origin), ErrorSeed(*place.lasting().StateOf(*origin),
                                                          Raw(place.contents().HandleOf(0))));
}

// Applies the limits on chains and on the rate. Each dropped reaction is reported, except that only
// the first beyond the rate is.
bool MayReact(PlaceContext& place, const LuaFunction& handler) {
  ScriptQueue& script_queue = place.script_queue();
  if (place.now() - script_queue.second_began >= std::chrono::seconds(1)) {
    script_queue.second_began = place.now();
    script_queue.reactions_this_second = 0;
  }
  const bool too_many = ++script_queue.reactions_this_second > kMaxReactionsPerSecond;
  if (!too_many && script_queue.chain <= kMaxReactionChain) return true;
  if (script_queue.reactions_this_second <= kMaxReactionsPerSecond + 1) {
    place.script_notes().push_back(
        {ScriptNote::Cause::kError, handler.where,
         too_many
             ? fmt::format("its Place has had {} reactions in a second", kMaxReactionsPerSecond)
             : fmt::format("it would follow a chain of {} reactions", kMaxReactionChain)});
  }
  return false;
}

void PushEvent(lua_State* lua, const PlaceContext& place, PendingEvent& event,
               const PendingEvent::Recipient& to) {
  lua_createtable(lua, 0, 4);
  SetText(lua, "verb", event.verb);
  SetText(lua, "medium", event.medium);
  SetText(lua, "direction", event.direction);
  if (to.gets_words) SetText(lua, "words", event.words);
  if (to.position) SetPoint(lua, *to.position);
  SetEntity(lua, "subject", event.subject.In(place));
  SetEntity(lua, "object", event.object.In(place));
  SetEntity(lua, "target", event.target.In(place));
}

void DeliverEvent(PlaceContext& place, PendingEvent& event, const PendingEvent::Recipient& to) {
  const std::optional<Entity*> owner = FindOwner(place, to.handle);
  if (!owner) return;
  const auto handlers = HandlersOf(place, *owner, Trigger::kOn, event.verb);
  if (!MayReact(place, *handlers.front())) return;
  for (const LuaFunction* handler : handlers) {
    // The handler before may have removed the owner.
    if (!FindOwner(place, to.handle)) return;
    ScriptTransaction transaction(place, ScriptTransaction::Mode::kReadWrite);
    const auto stop = transaction.Run(*handler, [&](lua_State* lua) {
      PushEntity(lua, *owner);
      PushEvent(lua, place, event, to);
      lua_call(lua, 2, 0);
    });
    if (!stop) transaction.Apply();
  }
}

}  // namespace

void OnEntered(PlaceContext& place, Entity* entity) {
  if (entity != nullptr) {
    entity->state.clear_chain();
    if (entity->state.destination() != 0) place.script_queue().departing.push_back(entity->handle);
  }
  // The row may have been written under other scripts, even if the world now has none.
  if (place.world().scripts() == nullptr && entity != nullptr && !entity->state.has_script())
    return;
  if (entity != nullptr) Redescribe(place, *entity);
  const Scripts* scripts = place.world().scripts();
  if (entity != nullptr && entity->kind->creature() && scripts != nullptr &&
      scripts->tells_controllers())
    place.script_queue().untold.push_back(entity->handle);
  ScheduleStartAndTimers(place, entity);
  if (HandlersOf(place, entity, Trigger::kOn).empty()) return;
  auto& subscribers = place.script_queue().subscribers;
  if (subscribers.size() == subscribers.capacity()) {
    std::erase_if(subscribers, [&](const auto& each) { return !FindOwner(place, each.handle); });
  }
  subscribers.push_back({HandleOf(entity)});
}

void Redescribe(PlaceContext& place, Entity& entity) {
  const std::vector<const LuaFunction*> handlers = HandlersOf(place, &entity, Trigger::kDescribe);
  if (handlers.empty() && entity.state.script().described().empty()) return;
  // A kind's own handler runs before inherited ones, and merge() keeps the first value, so it wins.
  std::map<std::string, Value> described;
  for (const LuaFunction* handler : handlers) {
    std::map<std::string, Value> own;
    ScriptTransaction transaction(place, ScriptTransaction::Mode::kReadOnly);
    const auto stop = transaction.Run(*handler, [&](lua_State* lua) {
      PushEntity(lua, &entity);
      lua_call(lua, 1, 1);
      if (lua_isnil(lua, -1)) return;
      ForEachField(lua, -1, "what `describe` returns", [&](std::string_view name) {
        CheckPropertyName(lua, name);
        if (own.size() >= kMaxProperties) Raise(lua, "it has over {} properties", kMaxProperties);
        // So that `looks = hurt and "bleeding"` works as a builder expects.
        if (lua_toboolean(lua, -1) == 0) return;
        Value value = *ValueAt(lua, -1, name);
        if (!NumberOf(value)) value = Sanitize(TextOf(value));
        own.emplace(Sanitize(name), std::move(value));
      });
    });
    if (!stop) described.merge(own);
  }
  if (described.empty() && entity.state.script().described().empty()) return;
  auto& kept = *entity.state.mutable_script()->mutable_described();
  kept.Clear();
  for (const auto& [name, value] : described) kept.Add(MakeProperty(name, value));
  place.lasting().OnChanged(entity);
}

void QueueRemoval(PlaceContext& place, Entity& creature, bool dies) {
  // So that the command's result waits for the commit.
  place.MarkDirty(creature.id, Durability::kHard);
  place.script_queue().removals.push_back({creature.handle, dies, place.script_queue().chain});
}

void RunRemovals(PlaceContext& place) {
  std::set<Handle> done;
  for (const auto [handle, dies, chain] : std::exchange(place.script_queue().removals, {})) {
    Entity* creature = place.contents().Find(handle);
    if (creature == nullptr || !done.insert(handle).second) continue;
    place.script_queue().chain = chain;
    creature->state.clear_destination();
    if (!dies) {
      Despawn(place, *creature);
    } else if (const v1::Place* respawn_place = Die(place, *creature, kScriptedDeath)) {
      QueueDeparture(place, *creature, *respawn_place);
    }
  }
}

void QueueDeparture(PlaceContext& place, Entity& creature, EntityId to) {
  creature.state.set_destination(Raw(to));
  creature.state.set_chain(place.script_queue().chain);
  place.MarkDirty(creature.id, Durability::kHard);
  place.script_queue().departing.push_back(creature.handle);
}

bool HasListenerFor(const PlaceContext& place, std::string_view verb) {
  return !place.script_queue().subscribers.empty() && place.world().scripts()->HasListenerFor(verb);
}

void OnAction(PlaceContext& place, const v1::Stimulus& stimulus, Entity* origin) {
  const v1::Action& action = stimulus.action();
  if (!HasListenerFor(place, action.verb())) return;
  std::vector<PendingEvent::Recipient> recipients;
  for (auto& [handle, last_event] : place.script_queue().subscribers) {
    const std::optional<Entity*> owner = FindOwner(place, handle);
    // What happens beyond a border is that Place's own to react to.
    if (!owner || last_event == stimulus.id() ||
        (*owner == nullptr && origin != nullptr && origin->owner != nullptr) ||
        (*owner != nullptr && Raw((*owner)->id) == stimulus.emitter()) ||
        HandlersOf(place, *owner, Trigger::kOn, action.verb()).empty()) {
      continue;
    }
    const double reception = ReceptionBy(place, *owner, stimulus, origin);
    if (reception <= 0 || !Reaches(reception, action.minimum())) continue;
    last_event = stimulus.id();
    const bool gets_words = Reaches(reception, WordsThreshold(action)) ||
                            Reaches(Intelligibility(reception), kMinShareOfWords);
    recipients.push_back(
        {handle, gets_words, PositionFor(place, *owner, stimulus, origin, reception)});
  }
  if (recipients.empty()) return;
  const auto party = [&](const v1::Party& who) {
    return EntityOrCopy(place.contents().FindEvenGhost(Handle{who.handle()}));
  };
  place.script_queue().events.push_back(std::make_shared<PendingEvent>(
      PendingEvent{action.verb(), stimulus.medium(), action.words(), action.direction(),
                   party(stimulus.source()), party(action.object()), party(action.target()),
                   std::move(recipients), action.chain()}));
}

void RunEventReactions(PlaceContext& place) {
  const uint32_t chain = place.script_queue().chain;
  while (!place.script_queue().events.empty()) {
    for (const auto& event : std::exchange(place.script_queue().events, {})) {
      place.script_queue().chain = event->chain + 1;
      for (const auto& recipient : event->recipients) DeliverEvent(place, *event, recipient);
    }
  }
  place.script_queue().chain = chain;
  TellControllers(place);
}

void FinishTurn(PlaceContext& place, Travel& travel) {
  ScriptQueue& script_queue = place.script_queue();
  while (!script_queue.removals.empty() || !script_queue.events.empty() ||
         !script_queue.departing.empty()) {
    RunRemovals(place);
    RunEventReactions(place);
    // A departure commits, so it comes after everything else.
    if (!script_queue.removals.empty()) continue;
    for (const Handle handle : std::exchange(script_queue.departing, {})) {
      Entity* creature = place.contents().Find(handle);
      if (creature == nullptr) continue;
      script_queue.chain = creature->state.chain();
      // The builder may have removed the destination since.
      const EntityId to{creature->state.destination()};
      if (place.CanReach(to)) {
        travel.Teleport(*creature, to, {});
      } else {
        creature->state.clear_destination();
        creature->state.clear_chain();
      }
    }
  }
  script_queue.chain = 0;
}

EntityOrCopy::EntityOrCopy(const Entity* entity) {
  if (entity == nullptr) return;
  Entity& copy = copy_.emplace();
  copy.id = entity->id;
  copy.handle = entity->handle;
  copy.kind = entity->kind;
  copy.owner = entity->owner;
  copy.state = entity->state;
  *copy.state.mutable_motion() = ToProto(entity->motion());
  copy.body = bulk::Body(entity->kind->bulk());
}

Entity* EntityOrCopy::In(const PlaceContext& place) {
  if (!copy_) return nullptr;
  Entity* entity = place.contents().Find(copy_->handle);
  return entity != nullptr ? entity : &*copy_;
}

}  // namespace umwelt::scripting
