// Liquids and gases. Each body of one is an entity with an amount, in a tight container.
#pragma once

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// Null if it has none.
Entity* FluidIn(const Entity& vessel);

// Adds to what the vessel has, or begins it. It must fit.
Entity& AddFluid(PlaceContext& place, const v1::Kind& kind, bulk::Millilitres amount,
                 Entity& vessel);

// The entity ends with its last drop.
void DrawFluid(PlaceContext& place, Entity& fluid, bulk::Millilitres amount);

}  // namespace umwelt
