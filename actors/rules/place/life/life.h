// Birth, growth, death and decay.
#pragma once

#include <optional>
#include <string>

#include "actors/rules/core/limits.h"
#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// Makes a young one, anywhere if it has no spot. Null if the Place has no room for another.
Entity* GiveBirth(PlaceContext& place, const v1::Kind& kind, std::optional<Vec> spot);

// A seed that finds no room blows through an exit, into the open air of the same region.
void Sow(PlaceContext& place, const v1::Kind& kind);
void ReceiveSeed(PlaceContext& place, const std::string& kind);

// Changes a creature's size by a share of its full size.
void Resize(PlaceContext& place, Entity& creature, double change);

// Leaves a carcass and the belongings. A creature is gone. A player's character is still here, and
// must be sent to the Place that this returns.
const v1::Place* Die(PlaceContext& place, Entity& victim);

// A creature that is no player vanishes, with all that it has.
void Despawn(PlaceContext& place, Entity& creature);

// Deletes the row of a creature that was placed here and has died elsewhere, and begins its
// respawn.
void DeleteDeadPlacement(PlaceContext& place, EntityId dead);

// What it holds is left on the ground.
void Rot(PlaceContext& place, Entity& thing);

}  // namespace umwelt
