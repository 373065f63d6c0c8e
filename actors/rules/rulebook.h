// Joins the built-in verbs and loops with those of a world's scripts.
#pragma once

#include "actors/rules/core/world.h"
#include "actors/rules/mind/brain.h"

namespace umwelt {

// Runs the world's scripts, if it has any. `content` must outlive the result.
Rulebook LoadRulebook(const v1::World& content);

// The brain has the loops that the kind names.
Brain MakeBrain(const World& world, const v1::Kind& kind, const v1::BrainState& state);

}  // namespace umwelt
