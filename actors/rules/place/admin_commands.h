// What an operator can do in a Place.
#pragma once

#include <string>
#include <variant>

#include "actors/rules/place/context/place_context.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt {

// Why an operator's request was not carried out.
struct Objection {
  enum class Cause {
    // The entity is not in this Place, or not now.
    kAbsent,
    kRefused,
  };

  Cause cause;
  std::string message;
};

template <typename Response>
using Ruling = std::variant<Response, Objection>;

// `subject` is an entity, or the Place.
Ruling<v1::InspectResponse> Inspect(Site& site, EntityId subject);
Ruling<v1::SpawnResponse> Spawn(Site& site, const v1::Kind& kind, EntityId into, unsigned count);

Ruling<v1::EmitResponse> Emit(Site& site, EntityId where, const v1::EmitRequest& request);

// For a request whose answer has nothing to say.
using Obeyed = std::monostate;

void ApplyMute(const v1::MuteOrder& order, v1::EntityState& character);
Ruling<Obeyed> Mute(Site& site, EntityId character, const v1::MuteOrder& order);

// For anything but a creature, whose actors have to be waited for.
Ruling<Obeyed> TeleportThing(Site& site, Entity& thing, const v1::Place& to);

v1::EntityReport ReportOf(const World& world, const v1::Row& row, Time now);

}  // namespace umwelt
