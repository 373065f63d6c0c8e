// The revisions of a store, in SQL that both databases take. `db` is a connection to either. Each
// function needs a transaction, and throws sql::Error.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "services/store/core/revision.h"
#include "services/store/sql/apply_removals.h"
#include "services/store/sql/instances.h"
#include "services/store/sql/removed_places.h"
#include "services/store/sql/rows.h"

namespace umwelt::sql {

// Only the newest is ever run. A server that watches its files adds a revision at each save.
inline constexpr int64_t kRevisionsKept = 16;
inline constexpr int kRevisionHashesKept = 4096;

// The newest `World.format` that this version can run.
inline constexpr uint32_t kNewestWorldFormat = 1;

inline void CheckFormat(const v1::World& world) {
  RefuseNewer("the store's world", "format", world.format(), kNewestWorldFormat);
}

// Includes removed regions.
std::map<std::string, ShardId> ShardNumbers(auto& db) {
  std::map<std::string, ShardId> shards;
  for (auto cursor = db.Query("SELECT region, id FROM shards"); cursor.Next();) {
    shards.emplace(cursor.Bytes(0), static_cast<ShardId>(cursor.Get(1)));
  }
  return shards;
}

std::map<std::string, ShardId> ShardsOfRegions(auto& db, const v1::World& world) {
  std::map<std::string, ShardId> all = ShardNumbers(db);
  std::map<std::string, ShardId> shards;
  for (const v1::Region& region : world.regions()) shards[region.key()] = all[region.key()];
  return shards;
}

void NumberRegions(auto& db, const v1::World& world) {
  constexpr int64_t kLastShard = (int64_t{1} << kShardBits) - 1;
  std::map<std::string, ShardId> all = ShardNumbers(db);
  int64_t last = db.Number("SELECT max(id) FROM shards");
  for (const v1::Region& region : world.regions()) {
    if (!all.try_emplace(region.key()).second) continue;
    if (++last > kLastShard) {
      throw Error(absl::ResourceExhaustedError(
          fmt::format("a store has room for {} regions, counting those since removed; merge some",
                      kLastShard)));
    }
    db.Send("INSERT INTO shards (id, region) VALUES ($1, $2)", last, region.key());
  }
}

// Moves the rows of each Place that has changed region, and deletes the row of each that is gone.
void MovePlaces(auto& db, const Revision& previous, const Revision& next) {
  const std::map<EntityId, ShardId> new_shards = ShardsOfPlaces(next);
  std::set<ShardId> changed;
  for (const auto& [place, from] : ShardsOfPlaces(previous)) {
    if (const auto to = new_shards.find(place); to == new_shards.end()) {
      DeleteRow(db, place);
      changed.insert(from);
    } else if (to->second != from) {
      MoveTree(db, place, to->second);
      changed.insert({from, to->second});
    }
  }
  // A node that still runs one of these would otherwise write the rows back as they were.
  for (const ShardId shard : changed) {
    db.Send("UPDATE shards SET epoch = epoch + 1 WHERE id = $1", shard);
  }
}

uint32_t NewestRevisionNumber(auto& db) { return db.Number("SELECT max(number) FROM revisions"); }

std::optional<Revision> NewestRevision(auto& db) {
  auto cursor = db.Query("SELECT number, world FROM revisions ORDER BY number DESC LIMIT 1");
  if (!cursor.Next()) return std::nullopt;
  Revision revision{.number = static_cast<uint32_t>(cursor.Get(0))};
  const std::string_view world = cursor.Bytes(1);
  if (!revision.world.ParseFromArray(world.data(), static_cast<int>(world.size()))) {
    throw Error(absl::DataLossError(
        fmt::format("{} is damaged: revision {} cannot be decoded; restore a backup", db.name(),
                    revision.number)));
  }
  CheckFormat(revision.world);
  revision.shards = ShardsOfRegions(db, revision.world);
  if (revision.world.has_store_record()) {
    revision.record = std::move(*revision.world.mutable_store_record());
    revision.world.clear_store_record();
    return revision;
  }
  // Release 0.1.0 stored no record, so the revisions that are kept are all that is known.
  for (auto earlier = db.Query("SELECT world FROM revisions WHERE number < $1 ORDER BY number",
                               int64_t{revision.number});
       earlier.Next();) {
    revision.record.add_earlier(StableHash(earlier.Bytes(0)));
  }
  return revision;
}

// Protobuf merges concatenated messages, which saves a copy of the world.
inline std::string EncodeRevision(const Revision& revision) {
  v1::World record;
  *record.mutable_store_record() = revision.record;
  return revision.world.SerializeAsString() + record.SerializeAsString();
}

// `previous` is the newest revision, or has the number 0.
Revision AddRevision(auto& db, const Revision& previous, const v1::World& world) {
  Revision next{.number = previous.number + 1, .record = previous.record};
  auto& earlier = *next.record.mutable_earlier();
  if (previous.number != 0) earlier.Add(HashOfWorld(previous.world));
  if (earlier.size() > kRevisionHashesKept) earlier.erase(earlier.begin());
  // A revision that cannot be decoded would keep every later server from starting.
  if (!next.world.ParseFromString(world.SerializeAsString())) {
    throw Error(absl::InvalidArgumentError(
        "the world cannot be stored: it has text that is not UTF-8, or is nested too deep"));
  }
  NumberRegions(db, world);
  next.shards = ShardsOfRegions(db, world);
  for (const v1::Place& place : world.places()) {
    if (next.shards.contains(place.region())) continue;
    throw Error(absl::InvalidArgumentError(fmt::format(
        "Place \"{}\" is in region \"{}\", which the world lacks", place.key(), place.region())));
  }
  EndOutdatedInstances(db, previous.world, next);
  RemovalPlan plan = PlanRemovals(CountEntities(db), previous.world, world);
  RemovedPlaces removed(db, previous.record);
  removed.Save(previous.world, next);
  RemovalApplier applier(db, next);
  applier.Apply(plan);
  removed.Update(plan.kinds, applier.destroyed());
  removed.Restore(next);
  if (previous.number != 0) {
    for (const v1::Place& place : world.places())
      applier.DeleteLeftoverRelayParts(place, place.population());
  }
  next.resettled = std::move(plan.notes);
  MovePlaces(db, previous, next);
  RefuseOccupiedTemplates(db, world);
  for (uint32_t host = world.hosts(); host < previous.world.hosts(); ++host)
    DeleteRow(db, PlaceId(HostKey(host)));
  db.Send("INSERT INTO revisions (number, world) VALUES ($1, $2)", next.number,
          Blob{EncodeRevision(next)});
  db.Send("DELETE FROM revisions WHERE number <= $1", next.number - kRevisionsKept);
  return next;
}

}  // namespace umwelt::sql
