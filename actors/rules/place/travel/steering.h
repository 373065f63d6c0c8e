// A character that its player moves directly, by keys or a stick.
#pragma once

#include "actors/rules/place/context/place_context.h"
#include "umwelt/v1/command.pb.h"

namespace umwelt {

// The longest that a steered stretch lasts.
inline constexpr Millis kSteeredStretch = std::chrono::seconds(2);

// Replaces any journey that the character is on, and echoes the input. One with a number that is
// not finite is only echoed.
void Steer(PlaceContext& place, Entity& character, const v1::Steer& steer);

// The same, with no echo.
void HoldCourse(PlaceContext& place, Entity& character, const v1::Steer& steer);

// As in NextStretch.
void SteerOn(PlaceContext& place, Entity& character, Vec from, Time start);

// A walk goes on.
void EndSteering(PlaceContext& place, Entity& character);

}  // namespace umwelt
