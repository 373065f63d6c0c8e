// Birth, growth, death and decay.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "actors/rules/core/limits.h"
#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// Creates a newborn, at a random spot if none is given. Null if the Place has no room for it.
Entity* GiveBirth(PlaceContext& place, const v1::Kind& kind, std::optional<Vec> spot,
                  std::span<const Entity* const> parents = {});

// A seed falls near its parent. One that finds no room blows through an exit, into the open air of
// the same region.
void Sow(PlaceContext& place, const Entity& parent);
void ReceiveSeed(PlaceContext& place, const std::string& kind);

// Changes a creature's size by a share of its full size.
void Resize(PlaceContext& place, Entity& creature, double change);

// Leaves a carcass and the belongings. Removes a creature, and returns null. A player's character
// stays here, and the caller must send it to the Place that is returned.
const v1::Place* Die(PlaceContext& place, Entity& victim, std::string_view cause);

// Removes a creature that is not a player's, with its belongings.
void Despawn(PlaceContext& place, Entity& creature);

// Deletes the row of a creature that was placed here and has died elsewhere, and begins its
// respawn.
void DeleteDeadPlacement(PlaceContext& place, EntityId dead);

// Destroys the thing, and leaves its contents on the ground.
void Rot(PlaceContext& place, Entity& thing);

}  // namespace umwelt
