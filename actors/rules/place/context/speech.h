// Dialog takes time. It is given off when it ends, or when it is cut short.
#pragma once

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// What a speaker has yet to finish saying, beyond which it is refused.
inline constexpr size_t kMaxPendingSpeech = 4;

// It begins once the speaker has said all that came before.
void BeginSpeech(PlaceContext& place, Entity& speaker, PendingSpeech speech);

// What it has said of its present sentence is heard, and the rest is dropped.
void CutShort(PlaceContext& place, Entity& speaker);

}  // namespace umwelt
