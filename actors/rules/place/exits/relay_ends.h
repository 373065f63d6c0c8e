// A Place's end of its relays.
#pragma once

#include <span>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// Starts each exit relaying, and asks the exits that lead here for their images.
void OpenExits(PlaceContext& place);

// Links relays that were created together as the parts of one relay.
void JoinParts(std::span<Entity* const> parts);

// If the relay's part has left this Place, the message is forwarded to it.
void ReceiveFromRelay(PlaceContext& place, const v1::PlaceMessage& message);

// Makes doors and relays resend their state to their far ends.
void Resend(PlaceContext& place, const v1::PlaceMessage& request);

// What can be seen of this Place from another.
v1::Glimpse StimuliVisibleFrom(PlaceContext& place, EntityId other);

}  // namespace umwelt
