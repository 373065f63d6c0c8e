// A Place's end of its relays.
#pragma once

#include <span>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// Has each exit begin to relay, and asks those that lead here for what they show.
void OpenExits(PlaceContext& place);

// Makes relays that were made together the parts of one.
void JoinParts(std::span<Entity* const> parts);

// For a message from a relay. If its part has left, the message follows it.
void ReceiveFromRelay(PlaceContext& place, const v1::PlaceMessage& message);

// Has doors and relays tell their far ends again how things stand.
void Resend(PlaceContext& place, const v1::PlaceMessage& request);

// What can be seen of this Place from another.
v1::Glimpse GlimpseFrom(PlaceContext& place, EntityId other);

}  // namespace umwelt
