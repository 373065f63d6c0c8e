// What an operator can do in a Place.
#pragma once

#include <functional>
#include <string>
#include <variant>

#include "actors/rules/place/context/place_context.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt {

// Why an operator's request was not carried out.
struct AdminError {
  enum class Cause {
    // The entity is not in this Place, or not now.
    kAbsent,
    kRefused,
  };

  Cause cause;
  std::string message;
};

template <typename Response>
using AdminResult = std::variant<Response, AdminError>;

template <typename Response>
using AdminCallback = std::function<void(AdminResult<Response>)>;

// For a command that returns no data.
using NoResponse = std::monostate;

// In each of these, a null entity is the Place.
v1::InspectResponse Inspect(PlaceContext& place, const Entity* subject);
AdminResult<v1::SpawnResponse> Spawn(PlaceContext& place, const v1::Kind& kind, Entity* holder,
                                     unsigned count);
AdminResult<NoResponse> Emit(PlaceContext& place, Entity* source, const v1::EmitRequest& request);

// Not for a creature, whose actors' state must be collected first.
AdminResult<NoResponse> TeleportThing(PlaceContext& place, Entity& thing, const v1::Place& to);

v1::EntityReport ReportOf(const World& world, const v1::Row& row, Time now);

}  // namespace umwelt
