#include "actors/rules/place/life/fluids.h"

#include <algorithm>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/place/life/population.h"

namespace umwelt {

Entity* FluidIn(const Entity& vessel) {
  const auto found = std::ranges::find_if(
      vessel.contents, [](const Entity* held) { return bulk::IsFluid(held->kind->bulk()); });
  return found == vessel.contents.end() ? nullptr : *found;
}

Entity& AddFluid(PlaceContext& place, const v1::Kind& kind, bulk::Millilitres amount,
                 Entity& vessel) {
  if (Entity* present = FluidIn(vessel)) {
    place.SetAmount(*present, present->body.amount() + amount);
    return *present;
  }
  Entity& fluid = place.Create(kind, &vessel);
  place.SetAmount(fluid, amount);
  place.Activate(fluid);
  return fluid;
}

void DrawFluid(PlaceContext& place, Entity& fluid, bulk::Millilitres amount) {
  if (amount < fluid.body.amount()) return place.SetAmount(fluid, fluid.body.amount() - amount);
  BeginRespawn(place, fluid.id);
  place.Destroy(fluid);
}

}  // namespace umwelt
