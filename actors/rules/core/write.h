// One transaction's worth of change to a shard's rows.
#pragma once

#include <optional>
#include <string>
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
  // From Store::Arrivals: as in EntityState.instance.
  std::string instance;
};

// Deletes an instance's Places, and what is live in them. Its characters go to another Place.
struct InstanceEnding {
  std::vector<EntityId> places;
  EntityId wakes = EntityId::kNone;
  ShardId wakes_shard = ShardId::kNone;
};

struct Write {
  FencingToken fence;
  // A row may name another shard: that is how an entity leaves.
  std::vector<v1::Row> puts;
  std::vector<EntityId> deletes;
  std::optional<Claim> claim;
  // Nobody waits for the write, so it may be delayed to share a later write's transaction.
  bool lazy = false;

  // Letters to queue, and the numbers of those to delete.
  std::vector<v1::Letter> letters;
  std::vector<uint64_t> handled;
  // Recipients that the writer has. Their first letters come back as claimed rows do, each followed
  // by the things in it. See IsLetter. Such a write claims nothing.
  std::vector<EntityId> collect;
  std::optional<InstanceEnding> ending;

  bool empty() const {
    return puts.empty() && deletes.empty() && !claim && letters.empty() && handled.empty() &&
           collect.empty() && !ending;
  }
};

}  // namespace umwelt
