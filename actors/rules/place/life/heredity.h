// What the young get from their parents.
#pragma once

#include <span>

#include "actors/rules/core/random.h"
#include "actors/rules/place/state/containment.h"

namespace umwelt {

// However many generations pass, a trait stays within this factor of its kind's number.
inline constexpr double kMaxTraitFactor = 4;

// Gives the young each trait that its kind `inherits`: the parents' mean, varied at random. If it
// has a brain and senses, it also starts out close to its parents.
void Inherit(Entity& young, std::span<const Entity* const> parents, Random& random);

}  // namespace umwelt
