#include "services/store/content_change.h"

#include <set>
#include <string_view>

#include <fmt/format.h>

namespace umwelt {
namespace {

constexpr size_t kMaxStrandedListed = 10;

std::string CountOfEntities(int64_t count) {
  return fmt::format("{} {}", count, count == 1 ? "entity" : "entities");
}

std::string ListStranded(std::string_view what, const std::map<std::string, int64_t>& counts) {
  std::string list;
  size_t listed = 0;
  for (const auto& [key, count] : counts) {
    if (listed == kMaxStrandedListed) {
      return list + fmt::format("\n  and {} more", counts.size() - listed);
    }
    list += fmt::format("\n  {} \"{}\": {}", what, key, CountOfEntities(count));
    ++listed;
  }
  return list;
}

}  // namespace

absl::Status CheckStoredFormat(const v1::World& world) {
  if (world.format() <= kNewestStoredFormat) return absl::OkStatus();
  return absl::FailedPreconditionError(fmt::format(
      "the store's world has format {}, and this umwelt knows only up to {}; use a newer umwelt",
      world.format(), kNewestStoredFormat));
}

std::map<EntityId, ShardId> ShardsOfPlaces(const Revision& revision) {
  std::map<EntityId, ShardId> shards;
  for (const v1::Place& place : revision.world.places()) {
    const auto shard = revision.shards.find(place.region());
    shards[PlaceId(place.key())] = shard == revision.shards.end() ? ShardId::kNone : shard->second;
  }
  return shards;
}

absl::Status CheckNothingStranded(const StoredCensus& census, const v1::World& previous,
                                  const v1::World& next) {
  std::set<EntityId> kept;
  for (const v1::Place& place : next.places()) kept.insert(PlaceId(place.key()));
  std::map<std::string, int64_t> places;
  for (const v1::Place& place : previous.places()) {
    const auto held = census.by_place.find(PlaceId(place.key()));
    if (held != census.by_place.end() && !kept.contains(held->first)) {
      places[place.key()] = held->second;
    }
  }
  std::map<std::string, int64_t> kinds = census.by_kind;
  for (const v1::Kind& kind : next.kinds()) kinds.erase(kind.key());

  if (places.empty() && kinds.empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(fmt::format(
      "the store holds entities whose Place or kind is missing from these world files:{}{}\n"
      "Put those back in the world files, or name a new store with --store to begin afresh. The "
      "store is unchanged.",
      ListStranded("Place", places), ListStranded("kind", kinds)));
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
