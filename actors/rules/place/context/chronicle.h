// A Place's record of the notable acts, beliefs, births and deaths in it. It is part of the Place's
// own row, so it outlives the creatures, and follows the shard.
#pragma once

#include <chrono>
#include <string_view>

#include "actors/rules/place/context/action_stimuli.h"

namespace umwelt {

// How long an entry may wait to be put in the row. Otherwise each would cost a write of them all.
inline constexpr Millis kChronicleDelay = std::chrono::seconds(20);

// An entry with no id, text or weight yet.
v1::ChronicleEntry EntryAbout(const Entity& subject, v1::ChronicleEntry::Type type);

// Fills in the time and the Place, and the id if there is none.
void Record(PlaceContext& place, v1::ChronicleEntry entry);

// A harmful deed is recorded at once, unless it is a repeat. Any other deed, or any wordless act on
// a creature, is recorded if it soon turns out to cause something.
void NoteAct(PlaceContext& place, const Action& action, uint64_t stimulus);

// The last act on the victim, if there has just been one. Valid until the next NoteAct.
const v1::ChronicleEntry* LastBlowOn(const PlaceContext& place, const Entity& victim);

// Moves the new entries into the row, and drops those that the row has no room for: the oldest and
// slightest, but no cause before its effect in this Place.
void SaveChronicle(PlaceContext& place);

}  // namespace umwelt
