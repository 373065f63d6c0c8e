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

Entity& AddFluid(Site& site, const v1::Kind& kind, bulk::Millilitres amount, Entity& vessel) {
  if (Entity* present = FluidIn(vessel)) {
    site.SetAmount(*present, present->body.amount() + amount);
    return *present;
  }
  Entity& fluid = site.Create(kind, &vessel);
  site.SetAmount(fluid, amount);
  site.Awaken(fluid);
  site.Join(fluid);
  return fluid;
}

void DrawFluid(Site& site, Entity& fluid, bulk::Millilitres amount) {
  if (amount < fluid.body.amount()) return site.SetAmount(fluid, fluid.body.amount() - amount);
  Vacate(site, fluid.id);
  site.Destroy(fluid);
}

}  // namespace umwelt
