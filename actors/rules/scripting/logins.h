// Runs a character's `login`, `logout` and `deleted` handlers. Its row says which have run, so each
// runs once, whatever fails.
#pragma once

#include "actors/rules/place/context/place_context.h"

namespace umwelt::scripting {

// A stream has attached to it, or has followed it here. Returns whether that begins a session that
// any script could notice.
bool OnConnected(PlaceContext& place, Entity& character);
void OnParking(PlaceContext& place, Entity& character);
void OnDeleted(PlaceContext& place, Entity& character);

// Whether it must be in a Place, for OnDeleted, before its account can go.
bool AwaitsDeletedHandlers(const World& world, const v1::EntityState& character);

}  // namespace umwelt::scripting
