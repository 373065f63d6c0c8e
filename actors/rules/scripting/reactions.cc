#include "actors/rules/scripting/reactions.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "actors/rules/stimuli/stimulus_path.h"
#include "actors/rules/place/life/life.h"
#include "actors/rules/place/travel/travel.h"
#include "actors/rules/scripting/script_transaction.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/owners.h"
#include "actors/rules/scripting/script_timers.h"
#include "actors/rules/scripting/scripts.h"
#include "actors/rules/scripting/lua/stack.h"

namespace umwelt::scripting {

// One event, and those whom it has reached in one medium.
struct Tidings {
  struct Hearer {
    Handle handle;
    bool catches_words;
  };

  std::string verb, medium, words, direction;
  StandIn subject, object, target;
  std::vector<Hearer> hearers;
  // Of the reactions that led to it.
  uint32_t chain;
};

namespace {

// The least reception at which a thing makes out words.
constexpr double kLeastForWords = 0.1;

// Calls each for as long as its owner is there. `push` returns how many arguments it added.
void CallEach(Site& site, Handle handle, const std::vector<const Handler*>& handlers,
              const auto& push) {
  for (const Handler* handler : handlers) {
    const std::optional<Entity*> owner = FindOwner(site, handle);
    if (!owner) return;
    Draft draft(site, Draft::Licence::kChange);
    const auto stop = site.world.scripts()->Run(*handler, ContextFor(draft), [&](lua_State* lua) {
      PushEntity(lua, *owner);
      lua_call(lua, 1 + push(lua), 0);
    });
    if (!stop) draft.Apply();
  }
}

// A thing has an ordinary creature's senses, and any that a script has made up.
double ReceptionBy(Site& site, Entity& thing, const v1::Stimulus& stimulus, Entity* origin) {
  const v1::Medium& medium = site.world.medium(stimulus.medium());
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
  const SourcePtr from = origin != nullptr ? site.scenery.StateOf(*origin) : nullptr;
  return stimulus.intensity() * (target ? std::max(action.intimacy(), 1.0) : 1) *
         Trace(from.get(), *site.scenery.StateOf(thing), medium, site.now).gain();
}

// One that is dropped is a fault, but of those beyond the rate only the first is.
bool MayReact(Site& site, const Handler& handler) {
  Agenda& agenda = site.agenda;
  if (site.now - agenda.second_began >= std::chrono::seconds(1)) {
    agenda.second_began = site.now;
    agenda.reactions_this_second = 0;
  }
  const bool too_many = ++agenda.reactions_this_second > kMaxReactionsPerSecond;
  if (!too_many && agenda.chain <= kMaxReactionChain) return true;
  if (agenda.reactions_this_second <= kMaxReactionsPerSecond + 1) {
    site.effects.script_notes.push_back(
        {ScriptNote::Cause::kError, handler.where,
         too_many
             ? fmt::format("its Place has had {} reactions in a second", kMaxReactionsPerSecond)
             : fmt::format("it would follow a chain of {} reactions", kMaxReactionChain)});
  }
  return false;
}

void Spread(Site& site, Tidings& tidings) {
  for (const Tidings::Hearer& hearer : tidings.hearers) {
    const std::optional<Entity*> owner = FindOwner(site, hearer.handle);
    if (!owner) continue;
    const auto handlers = HandlersOf(site, *owner, Trigger::kOn, tidings.verb);
    if (!MayReact(site, *handlers.front())) continue;
    CallEach(site, hearer.handle, handlers, [&](lua_State* lua) {
      lua_createtable(lua, 0, 4);
      SetText(lua, "verb", tidings.verb);
      SetText(lua, "medium", tidings.medium);
      SetText(lua, "direction", tidings.direction);
      if (hearer.catches_words) SetText(lua, "words", tidings.words);
      SetEntity(lua, "subject", tidings.subject.In(site));
      SetEntity(lua, "object", tidings.object.In(site));
      SetEntity(lua, "target", tidings.target.In(site));
      return 1;
    });
  }
}

}  // namespace

Context ContextFor(Draft& draft) {
  Site& site = draft.site();
  return {
      .notes = site.effects.script_notes, .random = &site.random, .now = site.now, .draft = &draft};
}

void Welcome(Site& site, Entity* entity) {
  if (entity != nullptr) {
    entity->state.clear_chain();
    if (entity->state.destination() != 0) site.agenda.departing.push_back(entity->handle);
  }
  // A row may have been written under other scripts than these, or than none.
  if (site.world.scripts() == nullptr && entity != nullptr && !entity->state.has_script()) return;
  if (entity != nullptr) Redescribe(site, *entity);
  AwaitStartAndTimers(site, entity);
  if (HandlersOf(site, entity, Trigger::kOn).empty()) return;
  auto& listeners = site.agenda.listeners;
  if (listeners.size() == listeners.capacity()) {
    std::erase_if(listeners, [&](const auto& each) { return !FindOwner(site, each.handle); });
  }
  listeners.push_back({HandleOf(entity)});
}

void Redescribe(Site& site, Entity& entity) {
  const std::vector<const Handler*> handlers = HandlersOf(site, &entity, Trigger::kDescribe);
  if (handlers.empty() && entity.state.script().described().empty()) return;
  // An heir has the first word, and so the last.
  std::map<std::string, Value> described;
  for (const Handler* handler : handlers) {
    std::map<std::string, Value> own;
    Draft draft(site, Draft::Licence::kLook);
    const auto stop = site.world.scripts()->Run(*handler, ContextFor(draft), [&](lua_State* lua) {
      PushEntity(lua, &entity);
      lua_call(lua, 1, 1);
      if (lua_isnil(lua, -1)) return;
      ForEachField(lua, -1, "what `describe` returns", [&](std::string_view name) {
        CheckPropertyName(lua, name);
        if (own.size() >= kMaxProperties) Raise(lua, "it has over {} properties", kMaxProperties);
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
  site.scenery.Altered(entity);
}

void Doom(Site& site, Entity& creature, bool dies) {
  // So that the command's result waits for the commit.
  site.ledger.Touch(creature.id, Durability::kHard);
  site.agenda.doomed.push_back({creature.handle, dies, site.agenda.chain});
}

void SeeOffTheDoomed(Site& site) {
  std::set<Handle> done;
  for (const auto [handle, dies, chain] : std::exchange(site.agenda.doomed, {})) {
    Entity* creature = site.contents.Find(handle);
    if (creature == nullptr || !done.insert(handle).second) continue;
    site.agenda.chain = chain;
    creature->state.clear_destination();
    if (!dies) {
      Banish(site, *creature);
    } else if (const v1::Place* wakes = Die(site, *creature)) {
      SendOff(site, *creature, *wakes);
    }
  }
}

void SendOff(Site& site, Entity& creature, const v1::Place& to) {
  creature.state.set_destination(Raw(PlaceId(to.key())));
  creature.state.set_chain(site.agenda.chain);
  site.ledger.Touch(creature.id, Durability::kHard);
  site.agenda.departing.push_back(creature.handle);
}

bool Awaits(const Site& site, std::string_view verb) {
  return !site.agenda.listeners.empty() && site.world.scripts()->IsAwaited(verb);
}

void Overhear(Site& site, const v1::Stimulus& stimulus, Entity* origin) {
  const v1::Action& action = stimulus.action();
  if (!Awaits(site, action.verb())) return;
  std::vector<Tidings::Hearer> hearers;
  for (auto& [handle, last_event] : site.agenda.listeners) {
    const std::optional<Entity*> owner = FindOwner(site, handle);
    if (!owner || last_event == stimulus.id() ||
        (*owner != nullptr && Raw((*owner)->id) == stimulus.emitter()) ||
        HandlersOf(site, *owner, Trigger::kOn, action.verb()).empty()) {
      continue;
    }
    const double reception = *owner != nullptr ? ReceptionBy(site, **owner, stimulus, origin)
                                               : std::numeric_limits<double>::infinity();
    if (reception <= 0 || reception < action.minimum()) continue;
    last_event = stimulus.id();
    hearers.push_back({handle, reception >= kLeastForWords});
  }
  if (hearers.empty()) return;
  const auto party = [&](const v1::Party& who) {
    return StandIn(site.contents.Find(Handle{who.handle()}));
  };
  site.agenda.tidings.push_back(std::make_shared<Tidings>(
      Tidings{action.verb(), stimulus.medium(), action.words(), action.direction(),
              party(stimulus.source()), party(action.object()), party(action.target()),
              std::move(hearers), action.chain()}));
}

void HeedEvents(Site& site) {
  const uint32_t chain = site.agenda.chain;
  while (!site.agenda.tidings.empty()) {
    for (const auto& tidings : std::exchange(site.agenda.tidings, {})) {
      site.agenda.chain = tidings->chain + 1;
      Spread(site, *tidings);
    }
  }
  site.agenda.chain = chain;
}

void FinishTurn(Site& site, Travel& travel) {
  Agenda& agenda = site.agenda;
  while (!agenda.doomed.empty() || !agenda.tidings.empty() || !agenda.departing.empty()) {
    SeeOffTheDoomed(site);
    HeedEvents(site);
    // Setting out commits, so it waits for all else.
    if (!agenda.doomed.empty()) continue;
    for (const Handle handle : std::exchange(agenda.departing, {})) {
      Entity* creature = site.contents.Find(handle);
      if (creature == nullptr) continue;
      agenda.chain = creature->state.chain();
      // The builder may have removed it since.
      const v1::Place* to = site.world.FindPlace(EntityId{creature->state.destination()});
      if (to != nullptr) {
        travel.Teleport(*creature, *to, {});
      } else {
        creature->state.clear_destination();
        creature->state.clear_chain();
      }
    }
  }
  agenda.chain = 0;
}

StandIn::StandIn(const Entity* entity) {
  if (entity == nullptr) return;
  Entity& likeness = likeness_.emplace();
  likeness.handle = entity->handle;
  likeness.kind = entity->kind;
  likeness.state = entity->state;
  *likeness.state.mutable_motion() = ToProto(entity->motion());
  likeness.body = bulk::Body(entity->kind->bulk());
}

Entity* StandIn::In(const Site& site) {
  if (!likeness_) return nullptr;
  Entity* entity = site.contents.Find(likeness_->handle);
  return entity != nullptr ? entity : &*likeness_;
}

}  // namespace umwelt::scripting
