// What a new revision means for the stored rows, whichever database holds them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "services/store/core/store.h"

namespace umwelt {

// The newest `World.format` that this version can run.
inline constexpr uint32_t kNewestStoredFormat = 1;

absl::Status CheckStoredFormat(const v1::World& world);

// As in `StoreRecord.earlier`.
uint64_t HashOfWorld(const v1::World& world);

// The shard of each of a revision's Places.
std::map<EntityId, ShardId> ShardsOfPlaces(const Revision& revision);

struct PlaceMove {
  EntityId place = EntityId::kNone;
  ShardId from = ShardId::kNone;
  // kNone if the Place has been removed.
  ShardId to = ShardId::kNone;
};

std::vector<PlaceMove> PlaceMoves(const Revision& previous, const Revision& next);

}  // namespace umwelt
