// What the emotion in a message does to its listener.
#pragma once

#include "actors/rules/core/random.h"
#include "actors/rules/dialog/emotion.h"

namespace umwelt {

// The speaker's emotion as it comes across: each level is off by up to 1 - clarity.
Feeling AddNoise(const Feeling& shown, double clarity, Random& random);

// From 0 to 1. Trust means believing the speaker, not liking it: two angry creatures may trust each
// other.
double Trust(const Feeling& heard, const Feeling& toward_speaker);

// Moves `own` by `share` of the way toward `heard`. Anger causes anger, or fear in a listener who
// is `intimidated`, and happiness reduces sadness.
Feeling CatchEmotion(const Feeling& own, const Feeling& heard, double share, bool intimidated);

// The chance that a message is ignored. It is zero from an intensity of `flat` up.
double ChanceOfIgnoring(double intensity, double flat);

}  // namespace umwelt
