// What an operator can do in a Place.
#pragma once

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

// `subject` is an entity, or the Place.
AdminResult<v1::InspectResponse> Inspect(PlaceContext& place, EntityId subject);
AdminResult<v1::SpawnResponse> Spawn(PlaceContext& place, const v1::Kind& kind, EntityId into,
                                     unsigned count);

AdminResult<v1::EmitResponse> Emit(PlaceContext& place, EntityId where,
                                   const v1::EmitRequest& request);

// For a request whose answer has nothing to say.
using NoResponse = std::monostate;

void ApplyMute(const v1::MuteOrder& order, v1::EntityState& character);
AdminResult<NoResponse> Mute(PlaceContext& place, EntityId character, const v1::MuteOrder& order);

// For anything but a creature, whose actors have to be waited for.
AdminResult<NoResponse> TeleportThing(PlaceContext& place, Entity& thing, const v1::Place& to);

v1::EntityReport ReportOf(const World& world, const v1::Row& row, Time now);

}  // namespace umwelt
