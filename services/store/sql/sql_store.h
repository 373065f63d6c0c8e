// The part of a Store that is the same in both databases.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "services/store/core/store.h"
#include "services/store/sql/account_store.h"
#include "services/store/sql/letter_sorter.h"
#include "services/store/sql/revisions.h"
#include "services/store/sql/rows.h"

namespace umwelt {

template <typename Connection>
class SqlStore : public AccountStore<Connection> {
 public:
  absl::StatusOr<Revision> Publish(const v1::World& world) override {
    absl::StatusOr<Revision> published = Writing([&] {
      sql::CheckFormat(world);
      LockOutPublishers();
      std::optional<Revision> previous = sql::NewestRevision(db());
      if (previous && previous->world.SerializeAsString() == world.SerializeAsString()) {
        return *std::move(previous);
      }
      FenceOffAllShards();
      return sql::AddRevision(db(), std::move(previous).value_or(Revision()), world);
    });
    if (published.ok()) revision_ = published->number;
    return published;
  }

  absl::StatusOr<std::vector<std::string>> PreviewPublish(const v1::World& newest,
                                                          const v1::World& world) override {
    return Reading([&] { return PlanRemovals(sql::CountEntities(db()), newest, world).notes; });
  }

  absl::StatusOr<uint32_t> NewestRevisionNumber() override {
    return Reading([&] { return sql::NewestRevisionNumber(db()); });
  }

  absl::StatusOr<std::optional<Revision>> NewestRevision() override {
    auto newest = Reading([&] { return sql::NewestRevision(db()); });
    if (newest.ok() && *newest) revision_ = (*newest)->number;
    return newest;
  }

  absl::Status RecordWorldFolder(const WorldFolder& folder, uint32_t revision) override {
    return Writing([&] {
      LockOutPublishers();
      if (sql::NewestRevisionNumber(db()) != revision) return;
      Revision newest = sql::NewestRevision(db()).value_or(Revision());
      v1::StoreRecord& record = newest.record;
      const bool same_folder = record.folder() == folder.path && record.host() == folder.host;
      if (same_folder && record.revision() == revision) return;
      record.set_folder(folder.path);
      record.set_host(folder.host);
      record.set_revision(revision);
      db().Send("UPDATE revisions SET world = $2 WHERE number = $1", revision,
                sql::Blob{sql::EncodeRevision(newest)});
    });
  }

  absl::StatusOr<std::vector<Claim>> Arrivals(ShardId shard) override {
    return Reading([&] {
      std::vector<Claim> claims;
      for (const v1::Row& row : sql::ReadRows(
               db().Query("SELECT id, shard, parent, presence, state FROM entities "
                          "WHERE shard = $1 AND presence = $2 AND parent >= $3 ORDER BY id",
                          shard, v1::PRESENCE_ARRIVING, EntityId{kPlaceBit}))) {
        claims.push_back(
            {EntityId{row.id()}, EntityId{row.parent()}, false, row.state().instance()});
      }
      return claims;
    });
  }

  absl::StatusOr<std::vector<v1::Row>> Locate(EntityId entity) override {
    return Reading([&] {
      std::optional<v1::Row> first = sql::FindRow(db(), entity);
      if (!first) throw NoSuchEntity(entity);
      if (first->presence() == v1::PRESENCE_POSTED) {
        throw sql::Error(absl::FailedPreconditionError(
            fmt::format("entity {} is in a message that has yet to be handled", Raw(entity))));
      }
      std::vector<v1::Row> chain = {*std::move(first)};
      std::set<EntityId> seen = {entity};
      while (!IsPlace(entity) && !IsPlace(EntityId{chain.back().parent()})) {
        const EntityId parent{chain.back().parent()};
        if (!seen.insert(parent).second) ThrowDamaged(db().name(), Raw(parent), "is inside itself");
        std::optional<v1::Row> holder = sql::FindRow(db(), parent);
        if (!holder)
          ThrowDamaged(db().name(), chain.back().id(), "has a holder that does not exist");
        chain.push_back(*std::move(holder));
      }
      return RequireDecoded(db().name(), std::move(chain));
    });
  }

  absl::StatusOr<std::vector<v1::Row>> Tree(EntityId entity) override {
    return Reading([&] { return DecodedPart(db().name(), entity, sql::FindTree(db(), entity)); });
  }

  absl::Status AlterParked(EntityId character,
                           const std::function<void(v1::Row&)>& alter) override {
    return Writing([&] {
      LockRevision();
      v1::Row row = DecodedPart(db().name(), character, sql::LockParked(db(), character)).front();
      alter(row);
      db().Send("UPDATE entities SET parent = $2, state = $3 WHERE id = $1", character,
                EntityId{row.parent()}, sql::Blob{sql::ValueOrThrow(EncodeState(row))});
      sql::MoveTree(db(), character, ShardId{row.shard()});
    });
  }

  absl::Status ForEachRow(const std::function<void(const v1::Row&)>& visit) override {
    return Reading([&] { sql::ForEachRow(db(), visit); });
  }

  absl::Status ForEachLetter(const std::function<void(const v1::Row&)>& visit) override {
    return Reading([&] { sql::ForEachLetter(db(), visit); });
  }

  absl::StatusOr<int64_t> CountLetters() override {
    return Reading([&] { return db().Number("SELECT count(*) FROM letters"); });
  }

  absl::StatusOr<SortedLetters> LocateRecipients(std::span<const v1::Address> recipients,
                                                 const World& world, Time now) override {
    return SortLetters(world, now, [&](sql::LetterSorter<Connection>& sorter) {
      for (const v1::Address& recipient : recipients) sorter.Locate(recipient);
    });
  }

  absl::StatusOr<SortedLetters> SweepLetters(EntityId& cursor, const World& world,
                                             Time now) override {
    constexpr int64_t kRecipientsInSweep = 200;
    std::vector<EntityId> due;
    absl::StatusOr<SortedLetters> sorted =
        SortLetters(world, now, [&](sql::LetterSorter<Connection>& sorter) {
          due.clear();
          for (auto rows = db().Query(
                   "SELECT DISTINCT recipient FROM letters WHERE due_ms <= $1 AND recipient >= $2 "
                   "ORDER BY recipient LIMIT $3",
                   MillisOf(now), cursor, kRecipientsInSweep);
               rows.Next();) {
            due.push_back(static_cast<EntityId>(rows.Get(0)));
          }
          for (const EntityId recipient : due) sorter.Sort(recipient);
        });
    cursor = std::ssize(due) == kRecipientsInSweep && sorted.ok() ? EntityId{Raw(due.back()) + 1}
                                                                  : EntityId::kNone;
    return sorted;
  }

  absl::StatusOr<bool> QueueOnce(const v1::Letter& letter, const std::string& key,
                                 int64_t fingerprint, Time now) override {
    constexpr Millis kKeysLast = std::chrono::days(30);
    return Writing([&] {
      db().Send("DELETE FROM letter_keys WHERE expires_ms <= $1", MillisOf(now));
      if (key.empty() ||
          db().Run("INSERT INTO letter_keys VALUES ($1, $2, $3) ON CONFLICT (key) DO NOTHING",
                   sql::Blob{key}, fingerprint, MillisOf(now + kKeysLast)) != 0) {
        sql::QueueLetter(db(), letter);
        return false;
      }
      if (db().Number("SELECT fingerprint FROM letter_keys WHERE key = $1", sql::Blob{key}) ==
          fingerprint)
        return true;
      throw sql::Error(absl::AlreadyExistsError("that key has been used for another message"));
    });
  }

  absl::Status InReadTransaction(const std::function<void()>& reads) override {
    return Reading(reads);
  }

 protected:
  using AccountStore<Connection>::db;
  using AccountStore<Connection>::LockRevision;
  using AccountStore<Connection>::Reading;
  using AccountStore<Connection>::Writing;

  // For a database with several writers. Locks last until the transaction ends.
  virtual void LockOutPublishers() {}
  virtual void FenceOffAllShards() {}

  FencingToken RaiseEpoch(ShardId shard) {
    constexpr int64_t kLastEpoch = (int64_t{1} << kEpochBits) - 1;
    const int64_t epoch =
        db().Number("UPDATE shards SET epoch = epoch + 1 WHERE id = $1 RETURNING epoch", shard);
    if (epoch == 0) {
      throw sql::Error(absl::NotFoundError(fmt::format("there is no shard {}", Raw(shard))));
    }
    if (epoch > kLastEpoch) {
      throw sql::Error(absl::ResourceExhaustedError(
          fmt::format("shard {} has been loaded {} times, which is all that ids have room for; "
                      "give its region a new key",
                      Raw(shard), kLastEpoch)));
    }
    const FencingToken fence{shard, static_cast<uint32_t>(epoch)};
    this->history()->NoteEpoch(fence);
    return fence;
  }

  LoadedShard ReadShard(FencingToken fence) {
    std::vector<v1::Row> rows =
        sql::ReadRows(db().Query("SELECT id, shard, parent, presence, state FROM entities "
                                 "WHERE shard = $1 AND presence = $2 ORDER BY id",
                                 fence.shard, v1::PRESENCE_LIVE));
    for (const v1::Row& row : rows) {
      if (row.has_state() || !IsPlace(EntityId{row.id()})) continue;
      // Without its own state, a Place would make all of its placements a second time.
      std::string key = std::to_string(row.id());
      const Revision newest = sql::NewestRevision(db()).value_or(Revision());
      for (const v1::Place& place : newest.world.places()) {
        if (Raw(PlaceId(place.key())) == row.id()) key = place.key();
      }
      sql::Refuse(db().name(),
                  "is damaged: the state of Place \"" + key +
                      "\" cannot be decoded, which `umwelt repair` fixes",
                  absl::StatusCode::kDataLoss);
    }
    return {fence, std::move(rows)};
  }

  // The last revision that this object returned, or 0.
  uint32_t revision() const { return revision_; }

 private:
  // It usually only reads, which costs no commit.
  absl::StatusOr<SortedLetters> SortLetters(const World& world, Time now, const auto& sort) {
    bool must_write = false;
    const auto attempt = [&] {
      if (must_write) LockRevision();
      sql::LetterSorter sorter(db(), world, now, must_write);
      sort(sorter);
      must_write |= sorter.must_write();
      return sorter.Take();
    };
    absl::StatusOr<SortedLetters> sorted = Reading(attempt);
    return sorted.ok() && must_write ? Writing(attempt) : sorted;
  }

  uint32_t revision_ = 0;
};

}  // namespace umwelt
