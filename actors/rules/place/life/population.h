// Makes the entities that the world files place.
#pragma once

#include "actors/rules/bulk/body.h"
#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// Makes each placement that has never been made or whose respawn is due, so that a newly written
// creature appears and an eaten loaf stays eaten. `announce` lets those present see them come.
void Populate(PlaceContext& place, bool announce);

// Notes which placements have gone while nobody kept track, as they had no respawn then.
void NoteMissingPlacements(PlaceContext& place);

// The entity is being taken from where it is. If it was placed there, its respawn begins.
void BeginRespawn(PlaceContext& place, EntityId entity);

void GiveKit(PlaceContext& place, Entity& character);

// Makes one of a kind with its contents, whether or not it fits.
Entity& CreateFilled(PlaceContext& place, const v1::Kind& kind, Entity* holder);

// The size that each would have.
bulk::Size SizePlaced(const World& world, const v1::Placement& placement);
bulk::Size SizeFilled(const World& world, const v1::Kind& kind);

}  // namespace umwelt
