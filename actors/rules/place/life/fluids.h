// Liquids and gases. The fluid in a tight container is one entity, with an amount.
#pragma once

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// Null if the vessel has no fluid.
Entity* FluidIn(const Entity& vessel);

// Adds to the vessel's fluid, or creates it. The amount must fit.
Entity& AddFluid(PlaceContext& place, const v1::Kind& kind, bulk::Millilitres amount,
                 Entity& vessel);

// Destroys the entity if nothing is left.
void DrawFluid(PlaceContext& place, Entity& fluid, bulk::Millilitres amount);

}  // namespace umwelt
