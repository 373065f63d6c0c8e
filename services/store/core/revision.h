// One version of the world files, as the store keeps it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "actors/rules/core/hosting.h"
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

// The same, for any Place that can have rows: a host's and an instance's too, but no template.
class PlaceIndex {
 public:
  // `revision` must outlive it.
  explicit PlaceIndex(const Revision& revision) : revision_(revision), templates_(revision.world) {
    for (const v1::Place& place : revision.world.places()) {
      if (templates_.InstancingOf(place) != nullptr) shards_.erase(PlaceId(place.key()));
    }
    for (uint32_t host = 0; host < revision.world.hosts(); ++host)
      shards_[PlaceId(HostKey(host))] = revision.shards.at(HostKey(host));
  }

  const Templates& templates() const { return templates_; }

  std::optional<ShardId> ShardOf(EntityId place) const {
    if (const auto found = shards_.find(place); found != shards_.end()) return found->second;
    const std::optional<Templates::Copy> copy = templates_.FindCopy(place);
    return copy ? std::optional(revision_.shards.at(HostKey(copy->number))) : std::nullopt;
  }

 private:
  const Revision& revision_;
  const Templates templates_;
  std::map<EntityId, ShardId> shards_ = ShardsOfPlaces(revision_);
};

}  // namespace umwelt
