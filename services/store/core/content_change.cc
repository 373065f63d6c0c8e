#include "services/store/core/content_change.h"

#include <fmt/format.h>

namespace umwelt {

absl::Status CheckStoredFormat(const v1::World& world) {
  if (world.format() <= kNewestStoredFormat) return absl::OkStatus();
  return absl::FailedPreconditionError(fmt::format(
      "the store's world has format {}, and this umwelt knows only up to {}; use a newer umwelt",
      world.format(), kNewestStoredFormat));
}

uint64_t HashOfWorld(const v1::World& world) { return StableHash(world.SerializeAsString()); }

std::map<EntityId, ShardId> ShardsOfPlaces(const Revision& revision) {
  std::map<EntityId, ShardId> shards;
  for (const v1::Place& place : revision.world.places()) {
    const auto shard = revision.shards.find(place.region());
    shards[PlaceId(place.key())] = shard == revision.shards.end() ? ShardId::kNone : shard->second;
  }
  return shards;
}

std::vector<PlaceMove> PlaceMoves(const Revision& previous, const Revision& next) {
  const std::map<EntityId, ShardId> now = ShardsOfPlaces(next);
  std::vector<PlaceMove> moves;
  for (const auto& [place, from] : ShardsOfPlaces(previous)) {
    const auto found = now.find(place);
    const ShardId to = found == now.end() ? ShardId::kNone : found->second;
    if (to != from) moves.push_back({.place = place, .from = from, .to = to});
  }
  return moves;
}

}  // namespace umwelt
