// Wakes services, and puts them away.
#pragma once

#include <chrono>
#include <functional>
#include <set>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// A service is an entity in a hidden Place, and one that sleeps is parked there. So it is stored,
// fenced and restarted like any other.
class ServiceHost {
 public:
  static constexpr Millis kIdleTime = std::chrono::minutes(1);

  explicit ServiceHost(PlaceContext& place) : place_(place) {}

  // Loads or makes it, and then calls `awake`, unless it is being woken already.
  void Wake(const v1::Address& service, std::function<void()> awake);
  // Does nothing for any other entity.
  void KeepAwake(const Entity& service);

 private:
  void PutAway(Entity& service);

  PlaceContext& place_;
  std::set<EntityId> waking_;
};

}  // namespace umwelt
