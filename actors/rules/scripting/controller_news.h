// What controllers are told besides what their senses pick up. Nothing is told before its commit.
#pragma once

#include "actors/rules/place/context/place_context.h"

namespace umwelt::scripting {

// A script's note. Its data has entities in it, and not yet handles.
void TellPlayer(PlaceContext& place, const Entity& player, v1::Percept note);

// Call it once scripts have run, before a command's result or a departure. It passes on the notes,
// and what has changed of what creatures know of themselves, and of players' channels.
void TellControllers(PlaceContext& place);

}  // namespace umwelt::scripting
