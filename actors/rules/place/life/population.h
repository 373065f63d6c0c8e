// Makes the entities that the world files place.
#pragma once

#include <optional>

#include "actors/rules/bulk/body.h"
#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// Makes each placement that has never been made or whose respawn is due, so that a newly written
// creature appears and an eaten loaf stays eaten. `announce` lets those present see them come.
void Populate(PlaceContext& place, bool announce);

// Finds the placements whose entities left untracked, because they did not respawn at the time.
// Call it when the Place is loaded, before Populate.
void NoteMissingPlacements(PlaceContext& place);

// Call it when an entity is moved or destroyed. If it fills a placement, the respawn timer starts.
void BeginRespawn(PlaceContext& place, EntityId entity);

void GiveKit(PlaceContext& place, Entity& character);

// Creates an entity with its kind's contents, whether or not it fits. See PlaceContext::Create.
Entity& CreateFilled(PlaceContext& place, const v1::Kind& kind, Entity* holder,
                     std::optional<Vec> spot = std::nullopt);

// The size that the entity would have, with its contents.
bulk::Size SizePlaced(const World& world, const v1::Placement& placement);
bulk::Size SizeFilled(const World& world, const v1::Kind& kind);

}  // namespace umwelt
