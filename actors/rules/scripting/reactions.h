// Runs scripts' event handlers and descriptions in a Place. In a world without scripts, each of
// these returns at once.
#pragma once

#include <optional>
#include <string_view>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {
class Travel;
}

namespace umwelt::scripting {

// An entity has come into the Place, by any means. Null is the Place itself, as it is loaded.
void OnEntered(PlaceContext& place, Entity* entity);

// Whether anything here might react to an event with this verb.
bool HasListenerFor(const PlaceContext& place, std::string_view verb);
// Queues an event for the handlers that an action stimulus reaches. A null `origin` is all around.
void OnAction(PlaceContext& place, const v1::Stimulus& stimulus, Entity* origin);

// Runs the handlers of the queued events. They may remove things, but not creatures.
void RunEventReactions(PlaceContext& place);
// Call it at the end of each turn, before the commit. Runs the remaining reactions, and removes the
// creatures that scripts have killed or teleported.
void FinishTurn(PlaceContext& place, Travel& travel);

// The rest is for this folder.

// Runs the entity's `describe` handlers.
void Redescribe(PlaceContext& place, Entity& entity);
// The creature dies, or else vanishes, at the end of the turn.
void QueueRemoval(PlaceContext& place, Entity& creature, bool dies);
void RunRemovals(PlaceContext& place);
// The creature leaves at the end of the turn or, if the node crashes first, when it is next loaded.
void QueueDeparture(PlaceContext& place, Entity& creature, EntityId to);
inline void QueueDeparture(PlaceContext& place, Entity& creature, const v1::Place& to) {
  creature.state.clear_instance();
  QueueDeparture(place, creature, PlaceId(to.key()));
}

// An entity that may be gone by the time a script looks at it.
class EntityOrCopy {
 public:
  // `entity` may be null.
  explicit EntityOrCopy(const Entity* entity);

  // The entity if it is still in the Place, and otherwise the copy.
  Entity* In(const PlaceContext& place);

 private:
  std::optional<Entity> copy_;
};

}  // namespace umwelt::scripting
