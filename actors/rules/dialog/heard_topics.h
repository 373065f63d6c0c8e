// The topics and values that may be named to a player: those that the builder has made common
// knowledge, and those that the character has heard spoken of.
#pragma once

#include <string_view>

#include "actors/rules/world.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt {

// Of topics and values together. The oldest is forgotten to make room.
inline constexpr int kMaxHeardTopics = 256;

// Returns whether the speech told of anything new.
bool NoteHeard(const World& world, const v1::Speech& speech, v1::HeardTopics& heard);

// With no `value`, whether the topic itself is known.
bool IsKnown(const v1::HeardTopics& heard, const v1::Topic& topic, std::string_view value = "");

}  // namespace umwelt
