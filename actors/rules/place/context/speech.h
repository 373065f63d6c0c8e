// Dialog takes time. Its stimulus is emitted when it ends, or when it is cut short.
#pragma once

#include "actors/rules/commands/mind_news.h"
#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// How many sentences a speaker may have queued. Any more are refused.
inline constexpr size_t kMaxPendingSpeech = 4;

// Queues the speech behind whatever the speaker is still saying.
void BeginSpeech(PlaceContext& place, Entity& speaker, PendingSpeech speech);

// Emits the part of the current sentence that has been said, and drops the rest.
void CutShort(PlaceContext& place, Entity& speaker);

// Does nothing if whoever it is for has left.
void GiveSign(PlaceContext& place, Entity& creature, const Sign& sign);

// A brain gives its own signs. This gives one for a creature that has senses but no brain, when a
// player addresses it.
void GlanceIfBrainless(PlaceContext& place, Entity& addressee, const Entity& speaker);

}  // namespace umwelt
