// Changes to where an entity is and how it moves that no walk makes. They are for scripts, and each
// is a hard change. See also PlaceContext::SetCell, context/spots.h and CreateFilled.
#pragma once

#include <optional>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// Puts the entity on the floor, out of any holder, and ends its journey. A creature goes to the
// nearest spot that it can stand on, and a thing anywhere within the Place. Whoever sits on it, or
// it itself if it sits, stands up. It takes no exit that it is put in. It must not be an exit.
void SetPosition(PlaceContext& place, Entity& entity, Vec spot);

// In degrees clockwise from north. A walker turns back to its way at its next stretch.
void SetFacing(PlaceContext& place, Entity& entity, double degrees);

// In metres a second, before influences and pace. Nothing restores its kind's. A journey adapts.
void SetSpeed(PlaceContext& place, Entity& entity, std::optional<double> speed);

}  // namespace umwelt
