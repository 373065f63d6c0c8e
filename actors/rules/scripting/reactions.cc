#include "actors/rules/scripting/reactions.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "actors/rules/place/life/life.h"
#include "actors/rules/place/travel/travel.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/owners.h"
#include "actors/rules/scripting/script_timers.h"
#include "actors/rules/scripting/script_transaction.h"
#include "actors/rules/scripting/scripts.h"
#include "actors/rules/stimuli/stimulus_path.h"

namespace umwelt::scripting {

// One event, and those whom it has reached in one medium.
struct PendingEvent {
  struct Hearer {
    Handle handle;
    bool catches_words;
  };

  std::string verb, medium, words, direction;
  EntityOrCopy subject, object, target;
  std::vector<Hearer> hearers;
  // Of the reactions that led to it.
  uint32_t chain;
};

namespace {

// The least reception at which a thing makes out words.
constexpr double kLeastForWords = 0.1;

// Calls each for as long as its owner is there. `push` returns how many arguments it added.
void CallEach(PlaceContext& place, Handle handle, const std::vector<const LuaFunction*>& handlers,
              const auto& push) {
  for (const LuaFunction* handler : handlers) {
    const std::optional<Entity*> owner = FindOwner(place, handle);
    if (!owner) return;
    ScriptTransaction transaction(place, ScriptTransaction::Mode::kReadWrite);
    const auto stop =
        place.world().scripts()->Run(*handler, ContextFor(transaction), [&](lua_State* lua) {
          PushEntity(lua, *owner);
          lua_call(lua, 1 + push(lua), 0);
        });
    if (!stop) transaction.Apply();
  }
}

// A thing has an ordinary creature's senses, and any that a script has made up.
double ReceptionBy(PlaceContext& place, Entity& thing, const v1::Stimulus& stimulus,
                   Entity* origin) {
  const v1::Medium& medium = place.world().medium(stimulus.medium());
  const v1::Action& action = stimulus.action();
  const bool target = Handle{action.target().handle()} == thing.handle;
  if (medium.contact()) {
    const bool touched = target || Handle{action.object().handle()} == thing.handle;
    return touched && !action.from_afar() ? stimulus.intensity() : 0;
  }
  if (IsVisual(medium.key()) && medium.key() != kLight &&
      std::ranges::count(thing.kind->senses(), medium.key(), &v1::Sense::medium) == 0) {
    return 0;
  }
  const SourcePtr from = origin != nullptr ? place.lasting().StateOf(*origin) : nullptr;
  return stimulus.intensity() * (target ? std::max(action.intimacy(), 1.0) : 1) *
         TracePath(from.get(), *place.lasting().StateOf(thing), medium, place.now()).gain();
}

// One that is dropped is a fault, but of those beyond the rate only the first is.
bool MayReact(PlaceContext& place, const LuaFunction& handler) {
  ScriptQueue& script_queue = place.script_queue();
  if (place.now() - script_queue.second_began >= std::chrono::seconds(1)) {
    script_queue.second_began = place.now();
    script_queue.reactions_this_second = 0;
  }
  const bool too_many = ++script_queue.reactions_this_second > kMaxReactionsPerSecond;
  if (!too_many && script_queue.chain <= kMaxReactionChain) return true;
  if (script_queue.reactions_this_second <= kMaxReactionsPerSecond + 1) {
    place.effects().script_notes.push_back(
        {ScriptNote::Cause::kError, handler.where,
         too_many
             ? fmt::format("its Place has had {} reactions in a second", kMaxReactionsPerSecond)
             : fmt::format("it would follow a chain of {} reactions", kMaxReactionChain)});
  }
  return false;
}

void Spread(PlaceContext& place, PendingEvent& event) {
  for (const PendingEvent::Hearer& hearer : event.hearers) {
    const std::optional<Entity*> owner = FindOwner(place, hearer.handle);
    if (!owner) continue;
    const auto handlers = HandlersOf(place, *owner, Trigger::kOn, event.verb);
    if (!MayReact(place, *handlers.front())) continue;
    CallEach(place, hearer.handle, handlers, [&](lua_State* lua) {
      lua_createtable(lua, 0, 4);
      SetText(lua, "verb", event.verb);
      SetText(lua, "medium", event.medium);
      SetText(lua, "direction", event.direction);
      if (hearer.catches_words) SetText(lua, "words", event.words);
      SetEntity(lua, "subject", event.subject.In(place));
      SetEntity(lua, "object", event.object.In(place));
      SetEntity(lua, "target", event.target.In(place));
      return 1;
    });
  }
}

}  // namespace

CallContext ContextFor(ScriptTransaction& transaction) {
  PlaceContext& place = transaction.place();
  return {.notes = place.effects().script_notes,
          .random = &place.random(),
          .now = place.now(),
          .transaction = &transaction};
}

void OnEntered(PlaceContext& place, Entity* entity) {
  if (entity != nullptr) {
    entity->state.clear_chain();
    if (entity->state.destination() != 0) place.script_queue().departing.push_back(entity->handle);
  }
  // A row may have been written under other scripts than these, or than none.
  if (place.world().scripts() == nullptr && entity != nullptr && !entity->state.has_script())
    return;
  if (entity != nullptr) Redescribe(place, *entity);
  ScheduleStartAndTimers(place, entity);
  if (HandlersOf(place, entity, Trigger::kOn).empty()) return;
  auto& listeners = place.script_queue().listeners;
  if (listeners.size() == listeners.capacity()) {
    std::erase_if(listeners, [&](const auto& each) { return !FindOwner(place, each.handle); });
  }
  listeners.push_back({HandleOf(entity)});
}

void Redescribe(PlaceContext& place, Entity& entity) {
  const std::vector<const LuaFunction*> handlers = HandlersOf(place, &entity, Trigger::kDescribe);
  if (handlers.empty() && entity.state.script().described().empty()) return;
  // An heir has the first word, and so the last.
  std::map<std::string, Value> described;
  for (const LuaFunction* handler : handlers) {
    std::map<std::string, Value> own;
    ScriptTransaction transaction(place, ScriptTransaction::Mode::kReadOnly);
    const auto stop =
        place.world().scripts()->Run(*handler, ContextFor(transaction), [&](lua_State* lua) {
          PushEntity(lua, &entity);
          lua_call(lua, 1, 1);
          if (lua_isnil(lua, -1)) return;
          ForEachField(lua, -1, "what `describe` returns", [&](std::string_view name) {
            CheckPropertyName(lua, name);
            if (own.size() >= kMaxProperties)
              Raise(lua, "it has over {} properties", kMaxProperties);
            // So that `looks = hurt and "bleeding"` does what it says.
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
  place.lasting().Altered(entity);
}

void QueueRemoval(PlaceContext& place, Entity& creature, bool dies) {
  // So that the command's result waits for the commit.
  place.writes().MarkDirty(creature.id, Durability::kHard);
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
    } else if (const v1::Place* wakes = Die(place, *creature)) {
      QueueDeparture(place, *creature, *wakes);
    }
  }
}

void QueueDeparture(PlaceContext& place, Entity& creature, const v1::Place& to) {
  creature.state.set_destination(Raw(PlaceId(to.key())));
  creature.state.set_chain(place.script_queue().chain);
  place.writes().MarkDirty(creature.id, Durability::kHard);
  place.script_queue().departing.push_back(creature.handle);
}

bool HasListenerFor(const PlaceContext& place, std::string_view verb) {
  return !place.script_queue().listeners.empty() && place.world().scripts()->HasListenerFor(verb);
}

void OnAction(PlaceContext& place, const v1::Stimulus& stimulus, Entity* origin) {
  const v1::Action& action = stimulus.action();
  if (!HasListenerFor(place, action.verb())) return;
  std::vector<PendingEvent::Hearer> hearers;
  for (auto& [handle, last_event] : place.script_queue().listeners) {
    const std::optional<Entity*> owner = FindOwner(place, handle);
    if (!owner || last_event == stimulus.id() ||
        (*owner != nullptr && Raw((*owner)->id) == stimulus.emitter()) ||
        HandlersOf(place, *owner, Trigger::kOn, action.verb()).empty()) {
      continue;
    }
    const double reception = *owner != nullptr ? ReceptionBy(place, **owner, stimulus, origin)
                                               : std::numeric_limits<double>::infinity();
    if (reception <= 0 || reception < action.minimum()) continue;
    last_event = stimulus.id();
    hearers.push_back({handle, reception >= kLeastForWords});
  }
  if (hearers.empty()) return;
  const auto party = [&](const v1::Party& who) {
    return EntityOrCopy(place.contents().Find(Handle{who.handle()}));
  };
  place.script_queue().events.push_back(std::make_shared<PendingEvent>(
      PendingEvent{action.verb(), stimulus.medium(), action.words(), action.direction(),
                   party(stimulus.source()), party(action.object()), party(action.target()),
                   std::move(hearers), action.chain()}));
}

void RunEventReactions(PlaceContext& place) {
  const uint32_t chain = place.script_queue().chain;
  while (!place.script_queue().events.empty()) {
    for (const auto& event : std::exchange(place.script_queue().events, {})) {
      place.script_queue().chain = event->chain + 1;
      Spread(place, *event);
    }
  }
  place.script_queue().chain = chain;
}

void FinishTurn(PlaceContext& place, Travel& travel) {
  ScriptQueue& script_queue = place.script_queue();
  while (!script_queue.removals.empty() || !script_queue.events.empty() ||
         !script_queue.departing.empty()) {
    RunRemovals(place);
    RunEventReactions(place);
    // Setting out commits, so it waits for all else.
    if (!script_queue.removals.empty()) continue;
    for (const Handle handle : std::exchange(script_queue.departing, {})) {
      Entity* creature = place.contents().Find(handle);
      if (creature == nullptr) continue;
      script_queue.chain = creature->state.chain();
      // The builder may have removed it since.
      const v1::Place* to = place.world().FindPlace(EntityId{creature->state.destination()});
      if (to != nullptr) {
        travel.Teleport(*creature, *to, {});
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
  Entity& likeness = copy_.emplace();
  likeness.handle = entity->handle;
  likeness.kind = entity->kind;
  likeness.state = entity->state;
  *likeness.state.mutable_motion() = ToProto(entity->motion());
  likeness.body = bulk::Body(entity->kind->bulk());
}

Entity* EntityOrCopy::In(const PlaceContext& place) {
  if (!copy_) return nullptr;
  Entity* entity = place.contents().Find(copy_->handle);
  return entity != nullptr ? entity : &*copy_;
}

}  // namespace umwelt::scripting
