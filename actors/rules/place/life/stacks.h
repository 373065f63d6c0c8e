// Things of which any number are one entity. Every change here is hard, so the turn's one commit
// has both halves of a split or a merge.
#pragma once

#include <cstdint>
#include <vector>

#include "actors/rules/bulk/counts.h"
#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// From 1 to kMaxStackCount. It checks no limit of bulk.
void SetCount(PlaceContext& place, Entity& stack, uint64_t count);

// Moves `count`, which is fewer than the stack has, to a new entity with the same holder and state.
Entity& SplitStack(PlaceContext& place, Entity& stack, uint64_t count);
// Adds `part` to the stack, and destroys it.
void JoinStack(PlaceContext& place, Entity& stack, Entity& part);

// Merges a new stack at once, for a caller that must know where it ends up.
Entity& MergeNewStack(PlaceContext& place, Entity& stack);

// Call it at the end of each turn, before the commit. Merges each stack that has changed or arrived
// with any that is like it, and with it. Returns the stacks that remain and have changed.
std::vector<Entity*> MergeStacks(PlaceContext& place);

}  // namespace umwelt
