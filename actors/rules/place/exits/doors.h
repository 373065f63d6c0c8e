// Doors and lids. Each side of a door is an exit's entity in one of its two Places. One Place owns
// the door's state, and the other keeps a copy and forwards requests.
#pragma once

#include <string_view>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// Opens, closes, locks or unlocks, and on OK changes `closure`.
v1::Outcome OperateClosure(std::string_view verb, bool has_key, v1::Closure& closure);

// Creates an entity for each exit, and synchronizes each door's state with its other side.
void CreateExits(PlaceContext& place);

const Entity& EntityOfExit(const PlaceContext& place, const v1::Exit& exit);
bool IsShut(const PlaceContext& place, const v1::Exit& exit);
bool OwnsDoor(const PlaceContext& place, const Entity& side);

// Sets the state of a lid, or of a door that this Place owns. `verb` is what was done to it.
void SetClosure(PlaceContext& place, Entity& entity, v1::Closure closure, std::string_view verb);

// For a door that another Place owns.
v1::PlaceMessage RequestFromOwner(const PlaceContext& place, const Entity& side,
                                  std::string_view verb, bool has_key);

v1::Outcome ReceiveDoorRequest(PlaceContext& place, const v1::Asker& asker,
                               const v1::DoorRequest& request);
// Sends the state of a door that this Place owns to the other side.
void AnnounceDoor(PlaceContext& place, std::string_view key);
void ReceiveDoorNews(PlaceContext& place, const v1::DoorNews& news);

}  // namespace umwelt
