// One version of the world files, as the store keeps it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

struct Revision {
  uint32_t number = 0;
  v1::World world;
  // By region. A region keeps its shard number for ever.
  std::map<std::string, ShardId> shards;
  // Set only by the Publish that made this revision: what became of the entities whose Place or
  // kind it removed.
  std::vector<std::string> resettled;
  v1::StoreRecord record;
};

// As in `StoreRecord.earlier`.
inline uint64_t HashOfWorld(const v1::World& world) {
  return StableHash(world.SerializeAsString());
}

inline std::map<EntityId, ShardId> ShardsOfPlaces(const Revision& revision) {
  std::map<EntityId, ShardId> shards;
  for (const v1::Place& place : revision.world.places()) {
    const auto shard = revision.shards.find(place.region());
    shards[PlaceId(place.key())] = shard == revision.shards.end() ? ShardId::kNone : shard->second;
  }
  return shards;
}

}  // namespace umwelt
