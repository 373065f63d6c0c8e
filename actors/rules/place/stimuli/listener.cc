#include "actors/rules/place/stimuli/listener.h"

#include <algorithm>

#include "actors/rules/relay/routes.h"
#include "actors/rules/stimuli/stimulus_path.h"

namespace umwelt {

Listener::Listener(const World& world, const v1::Place& place, Entity& entity)
    : entity(&entity), started(entity.exit == nullptr) {
  const std::vector<MediumRoute> routes = RoutesOf(world, place, *entity.kind, entity.exit);
  relay = entity.exit != nullptr || !routes.empty();
  type = relay ? Type::kActionRelay : entity.kind->has_brain() ? Type::kBrain : Type::kUncontrolled;
  if (entity.player() || std::ranges::any_of(routes, &MediumRoute::lasting))
    type = Type::kContinuous;

  receptors.reserve(routes.size() + entity.kind->senses_size());
  for (const MediumRoute& route : routes) {
    const double most = std::max(route.open, route.shut);
    receptors.push_back({route.from, nullptr, LeastPassed(world, *route.from) / most});
  }
  for (const v1::Sense& sense : entity.kind->senses())
    receptors.push_back({&world.medium(sense.medium()), &sense});
  // The entity may put on a lens at any time, which gives one of its senses another medium.
  if (relay) return;
  for (const v1::Medium* medium : world.lens_media()) receptors.push_back({medium});
}

bool Listener::CouldReceive(const Burst& burst, Time now) const {
  // How far the listener may have come since an action.
  constexpr double kMarginMetres = 10;
  const auto metres = [&] { return burst.MetresFrom(entity->motion().At(now)); };
  const auto could_receive = [&](const Receptor& receptor) {
    if (!burst.Has(*receptor.medium)) return false;
    if (receptor.medium->contact()) return metres() == 0;
    const double range = receptor.sense != nullptr ? receptor.sense->range() : 0;
    return range == 0 || metres() <= range + kMarginMetres;
  };
  return relay || std::ranges::any_of(receptors, could_receive) ||
         !burst.Involving(entity->handle).empty();
}

bool Listener::MayNoticeMotion(const Entity& other) const {
  const Motion own = entity->motion();
  const Motion others = other.motion();
  if ((own.resting() && others.resting()) || own == others) return false;
  const double farthest = FarthestApart(own, others);
  return std::ranges::any_of(receptors, [&](const Receptor& receptor) {
    return !receptor.medium->contact() && farthest > receptor.medium->near();
  });
}

}  // namespace umwelt
