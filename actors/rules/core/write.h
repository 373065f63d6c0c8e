// One transaction's worth of change to a shard's rows.
#pragma once

#include <optional>
#include <vector>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// Makes an entity and all that it holds live. The claim fails unless the entity's row is in the
// writer's shard, has this parent, and is arriving or (if `parked_too`) parked.
struct Claim {
  EntityId entity = EntityId::kNone;
  EntityId place = EntityId::kNone;
  bool parked_too = false;
};

struct Write {
  FencingToken fence;
  // A row may name another shard: that is how an entity leaves.
  std::vector<v1::Row> puts;
  std::vector<EntityId> deletes;
  std::optional<Claim> claim;
  // Nobody waits for the write, so it may be delayed to share a later write's transaction.
  bool lazy = false;
};

}  // namespace umwelt
