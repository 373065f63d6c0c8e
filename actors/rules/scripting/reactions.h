// Scripts' part in a Place's life, besides its commands: events, timers and descriptions. In a
// world without scripts each of these returns at once.
#pragma once

#include <optional>
#include <string_view>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {
class Travel;
}

namespace umwelt::scripting {

class ScriptTransaction;
struct CallContext;

// An entity has come into the Place, by any means. Null is the Place itself, as it is loaded.
void OnEntered(PlaceContext& place, Entity* entity);

// Whether anything here might react to an event with this verb.
bool HasListenerFor(const PlaceContext& place, std::string_view verb);
// Notes whom an action stimulus reaches. A null `origin` is all around.
void OnAction(PlaceContext& place, const v1::Stimulus& stimulus, Entity* origin);

// Runs the reactions to what has been overheard. They may take away things, but no creature.
void RunEventReactions(PlaceContext& place);
// Call it at the end of each turn, before its commit. Runs any reactions that are left, and sees
// off the creatures that scripts have killed or sent away.
void FinishTurn(PlaceContext& place, Travel& travel);

// The rest is for this folder.

CallContext ContextFor(ScriptTransaction& transaction);
void Redescribe(PlaceContext& place, Entity& entity);
// It dies, or else vanishes, at the end of the turn.
void QueueRemoval(PlaceContext& place, Entity& creature, bool dies);
void RunRemovals(PlaceContext& place);
// It sets out at the end of the turn, or if the node dies first, when its row is next loaded.
void QueueDeparture(PlaceContext& place, Entity& creature, const v1::Place& to);

// An entity that may be gone by the time a script looks at it.
class EntityOrCopy {
 public:
  // Of nothing, if it is null.
  explicit EntityOrCopy(const Entity* entity);

  // The entity if it is still there, and otherwise a likeness of it as it was.
  Entity* In(const PlaceContext& place);

 private:
  std::optional<Entity> copy_;
};

}  // namespace umwelt::scripting
