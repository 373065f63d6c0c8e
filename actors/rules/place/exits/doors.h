// Doors and lids. A door has a face in each of its Places. One of them owns its state, and the
// other keeps a copy and forwards requests.
#pragma once

#include <string_view>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// Opens, closes, locks or unlocks, and on OK changes `closure`.
v1::Outcome OperateClosure(std::string_view verb, bool has_key, v1::Closure& closure);

// Makes an entity of each exit, which is the face of any door in it, and has both sides of each
// door compare notes.
void CreateExits(PlaceContext& place);

bool IsShut(const PlaceContext& place, const v1::Exit& exit);
bool OwnsDoor(const PlaceContext& place, const Entity& face);

// Sets the state of a lid, or of a door that this Place owns. `verb` is what was done to it.
void SetClosure(PlaceContext& place, Entity& entity, v1::Closure closure, std::string_view verb);

// For a face whose door another Place owns.
v1::PlaceMessage RequestFromOwner(const PlaceContext& place, const Entity& face,
                                  std::string_view verb, bool has_key);

v1::Outcome ReceiveDoorRequest(PlaceContext& place, const v1::Asker& asker,
                               const v1::DoorRequest& request);
// Tells its other side the state of a door that this Place owns.
void AnnounceDoor(PlaceContext& place, std::string_view key);
void ReceiveDoorNews(PlaceContext& place, const v1::DoorNews& news);

}  // namespace umwelt
