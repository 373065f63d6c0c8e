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

class Draft;
struct Context;

// An entity has come into the Place, by any means. Null is the Place itself, as it is loaded.
void Welcome(Site& site, Entity* entity);

// Whether anything here might react to an event with this verb.
bool Awaits(const Site& site, std::string_view verb);
// Notes whom an action stimulus reaches. A null `origin` is all around.
void Overhear(Site& site, const v1::Stimulus& stimulus, Entity* origin);

// Runs the reactions to what has been overheard. They may take away things, but no creature.
void HeedEvents(Site& site);
// Call it at the end of each turn, before its commit. Runs any reactions that are left, and sees
// off the creatures that scripts have killed or sent away.
void FinishTurn(Site& site, Travel& travel);

// The rest is for this folder.

Context ContextFor(Draft& draft);
void Redescribe(Site& site, Entity& entity);
// It dies, or else vanishes, at the end of the turn.
void Doom(Site& site, Entity& creature, bool dies);
void SeeOffTheDoomed(Site& site);
// It sets out at the end of the turn, or if the node dies first, when its row is next loaded.
void SendOff(Site& site, Entity& creature, const v1::Place& to);

// An entity that may be gone by the time a script looks at it.
class StandIn {
 public:
  // Of nothing, if it is null.
  explicit StandIn(const Entity* entity);

  // The entity if it is still there, and otherwise a likeness of it as it was.
  Entity* In(const Site& site);

 private:
  std::optional<Entity> likeness_;
};

}  // namespace umwelt::scripting
