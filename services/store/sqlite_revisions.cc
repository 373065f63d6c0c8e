#include "services/store/sqlite_revisions.h"

#include <map>
#include <set>
#include <string>

#include <fmt/format.h>

#include "services/store/content_change.h"
#include "services/store/sqlite_rows.h"

namespace umwelt::sqlite {
namespace {

constexpr int64_t kLastShard = (int64_t{1} << kShardBits) - 1;

int64_t ShardNumber(sql::Connection& db, const std::string& region) {
  return db.Number("SELECT id FROM shards WHERE region = ?", region);
}

std::map<std::string, ShardId> ShardsOfRegions(sql::Connection& db, const v1::World& world) {
  std::map<std::string, ShardId> shards;
  for (const v1::Region& region : world.regions()) {
    shards[region.key()] = static_cast<ShardId>(ShardNumber(db, region.key()));
  }
  return shards;
}

void NumberRegions(sql::Connection& db, const v1::World& world) {
  for (const v1::Region& region : world.regions()) {
    db.Run("INSERT OR IGNORE INTO shards (region) VALUES (?)", region.key());
  }
  if (db.Number("SELECT max(id) FROM shards") > kLastShard) {
    throw sql::Error(absl::ResourceExhaustedError(fmt::format(
        "a store has room for {} regions, counting those since removed; merge some", kLastShard)));
  }
}

StoredCensus TakeCensus(sql::Connection& db) {
  StoredCensus census;
  sql::Cursor places =
      db.Query("SELECT parent, count(*) FROM entities WHERE parent >= ? GROUP BY parent",
               EntityId{kPlaceBit});
  while (places.Next()) census.by_place[places.Get<EntityId>(0)] = places.Get(1);
  sql::Cursor kinds =
      db.Query("SELECT kind, count(*) FROM entities WHERE kind <> '' GROUP BY kind");
  while (kinds.Next()) census.by_kind[std::string(kinds.Bytes(0))] = kinds.Get(1);
  return census;
}

void MovePlaces(sql::Connection& db, const Revision& previous, const Revision& next) {
  std::set<ShardId> altered;
  for (const PlaceMove& move : PlaceMoves(previous, next)) {
    if (move.to == ShardId::kNone) {
      db.Run("DELETE FROM entities WHERE id = ?", move.place);
    } else {
      MoveTree(db, move.place, move.to);
    }
    altered.insert({move.from, move.to});
  }
  // Whoever still runs one of these would write the rows back as they were.
  for (const ShardId shard : altered)
    db.Run("UPDATE shards SET epoch = epoch + 1 WHERE id = ?", shard);
}

}  // namespace

std::optional<Revision> NewestRevision(sql::Connection& db) {
  sql::Cursor cursor = db.Query("SELECT number, world FROM revisions ORDER BY number DESC LIMIT 1");
  if (!cursor.Next()) return std::nullopt;
  Revision revision{.number = cursor.Get<uint32_t>(0)};
  const std::string_view world = cursor.Bytes(1);
  if (!revision.world.ParseFromArray(world.data(), static_cast<int>(world.size()))) {
    throw sql::Error(absl::DataLossError(
        fmt::format("{} is damaged: revision {} cannot be decoded; restore a backup", db.name(),
                    revision.number)));
  }
  sql::ThrowUnlessOk(CheckStoredFormat(revision.world));
  revision.shards = ShardsOfRegions(db, revision.world);
  return revision;
}

Revision Publish(sql::Connection& db, const v1::World& world) {
  sql::ThrowUnlessOk(CheckStoredFormat(world));
  Revision previous = NewestRevision(db).value_or(Revision());
  const std::string encoded = world.SerializeAsString();
  if (previous.number != 0 && encoded == previous.world.SerializeAsString()) return previous;

  Revision next{.number = previous.number + 1};
  // What could not be decoded again would lock every later server out.
  if (!next.world.ParseFromString(encoded)) {
    throw sql::Error(absl::InvalidArgumentError(
        "the world cannot be stored: it has text that is not UTF-8, or is nested too deep"));
  }
  sql::ThrowUnlessOk(CheckNothingStranded(TakeCensus(db), previous.world, world));
  NumberRegions(db, world);
  next.shards = ShardsOfRegions(db, world);
  for (const v1::Place& place : world.places()) {
    if (next.shards.contains(place.region())) continue;
    throw sql::Error(absl::InvalidArgumentError(fmt::format(
        "Place \"{}\" is in region \"{}\", which the world lacks", place.key(), place.region())));
  }
  MovePlaces(db, previous, next);
  db.Run("INSERT INTO revisions (number, world) VALUES (?, ?)", next.number, sql::Blob{encoded});
  return next;
}

}  // namespace umwelt::sqlite
