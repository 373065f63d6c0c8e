// The topics and values that may be named to a player: those that the builder has made common
// knowledge, and those that the character has heard spoken of.
#pragma once

#include <string_view>

#include "actors/rules/core/world.h"
#include "umwelt/v1/dialog.pb.h"

namespace umwelt {

// Counts topics and values together. The oldest is forgotten to make room.
inline constexpr int kMaxHeardTopics = 256;

// Records the topic of a message for which TellsItsTopic holds. Returns whether anything was new.
bool NoteHeard(const World& world, const v1::Dialog& dialog, v1::HeardTopics& heard);

// The built-in topics. They do not have `common` set, since stored revisions lack it.
bool IsAlwaysCommon(std::string_view topic);

// With no `value`, whether the topic itself is known.
bool IsKnown(const v1::HeardTopics& heard, const v1::Topic& topic, std::string_view value = "");

}  // namespace umwelt
