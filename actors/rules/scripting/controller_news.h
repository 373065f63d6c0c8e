// What controllers are told besides what their senses pick up. Nothing is told before its commit.
#pragma once

#include <optional>

#include "actors/rules/place/context/place_context.h"

namespace umwelt::scripting {

// What its `knows` handlers give, with entities and not yet handles. Nothing if it has none.
std::optional<v1::Data> KnowledgeOf(PlaceContext& place, Entity& creature);

// A script's note. Its data has entities in it, and not yet handles.
void TellPlayer(PlaceContext& place, const Entity& player, v1::Percept note);

// Call it once scripts have run, before a command's result or a departure. It passes on the notes,
// and what has changed of what creatures know of themselves, and of players' channels.
void TellControllers(PlaceContext& place);

}  // namespace umwelt::scripting
