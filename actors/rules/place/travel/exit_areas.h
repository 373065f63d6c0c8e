// When a creature has come to an exit, and what happens then.
#pragma once

#include <optional>
#include <vector>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// A creature that keeps pushing at an exit is refused no more often than this.
inline constexpr Millis kExitRetryInterval = std::chrono::seconds(1);

// Where to walk to, for an exit.
Vec DoorwayOf(const v1::Place& place, const v1::Exit& exit);

// Whether the creature can take the exit, or be refused by it, without walking there first.
bool IsAtExit(const PlaceContext& place, const Entity& creature, const v1::Exit& exit);

struct ExitAhead {
  const v1::Exit* exit;
  // The share of the line that ends just short of its area.
  double share;
};

// The first exit that the walker's journey takes it into on this line. An area that the line begins
// in does not count, so nobody bounces back on arrival. A creature takes only one that it means to.
std::optional<ExitAhead> FindExitAhead(const PlaceContext& place, const Entity& walker, Vec from,
                                       Vec to);

// The areas that would take the walker somewhere that it is not bound for. A hidden exit's is not
// among them, since a detour would give it away.
std::vector<const Outline*> AreasToAvoid(const PlaceContext& place, const Entity& walker, Vec from);

// Has a creature that has stopped at an exit give the command to take it. Only its own actor knows
// whether another command is on its way, and what the command log has.
void PromptToTake(PlaceContext& place, Entity& creature, const v1::Exit& exit);

}  // namespace umwelt
