// The part of a Store that is the same in both databases.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/store/core/store.h"
#include "services/store/sql/accounts.h"
#include "services/store/sql/letter_sorter.h"
#include "services/store/sql/revisions.h"
#include "services/store/sql/rows.h"

namespace umwelt {

// `Reading` and `Writing` run each call in a transaction, and turn what it throws into a status.
template <typename Connection>
class SqlStore : public Store {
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

  absl::StatusOr<Account> CreateAccount(const std::string& name, const std::string& password_hash,
                                        v1::Row character) override {
    return Writing([&] {
      LockRevision();
      const int64_t number = db().Number("UPDATE last_account SET id = id + 1 RETURNING id");
      const EntityId id = CharacterId(number);
      if (!sql::InsertAccount(db(), id, name, password_hash)) {
        throw sql::Error(absl::AlreadyExistsError("the name " + Sanitize(name) + " is taken"));
      }
      character.set_id(Raw(id));
      sql::InsertRow(db(), character);
      history_->NoteAccount(number);
      return Account{.name = name, .password_hash = password_hash, .character = id};
    });
  }

  absl::StatusOr<Account> FindAccount(const std::string& name) override {
    return Reading([&] {
      // PostgreSQL would reject any other parameter with an error.
      if (IsValidUtf8(name) && name.find('\0') == std::string::npos) {
        auto cursor = db().Query(
            "SELECT id, name, password_hash, until_ms, reason "
            "FROM accounts LEFT JOIN bans ON bans.account = id WHERE lowercase_name = $1",
            Lowercase(name));
        if (cursor.Next()) return sql::ReadAccount(cursor);
      }
      throw sql::Error(absl::NotFoundError("there is no account " + Sanitize(name)));
    });
  }

  absl::StatusOr<Account> FindAccountByToken(const std::string& token_hash, Time now) override {
    return Reading([&] {
      auto cursor = db().Query(
          "SELECT id, name, password_hash, until_ms, reason "
          "FROM tokens JOIN accounts ON id = tokens.account LEFT JOIN bans ON bans.account = id "
          "WHERE hash = $1 AND expires_ms > $2",
          sql::Blob{token_hash}, MillisOf(now));
      if (cursor.Next()) return sql::ReadAccount(cursor);
      throw sql::Error(absl::NotFoundError("the token is unknown or has expired"));
    });
  }

  absl::StatusOr<std::vector<Account>> Accounts() override {
    return Reading([&] { return sql::Accounts(db()); });
  }

  absl::Status AddToken(const std::string& token_hash, const Account& account, Time now,
                        Time expires) override {
    return Writing([&] {
      // Otherwise a login with the old password could add a token after all were revoked.
      if (sql::LockAccount(db(), account.character).password_hash != account.password_hash) {
        throw sql::Error(absl::NotFoundError("the account's password has just been changed"));
      }
      db().Send("DELETE FROM tokens WHERE expires_ms <= $1", MillisOf(now));
      db().Send("INSERT INTO tokens VALUES ($1, $2, $3)", sql::Blob{token_hash}, account.character,
                MillisOf(expires));
    });
  }

  absl::Status SetBan(EntityId character, const Ban& ban) override {
    return Writing([&] {
      sql::LockAccount(db(), character);
      db().Send("DELETE FROM bans WHERE account = $1", character);
      if (ban.until == Time()) return;
      db().Send("INSERT INTO bans VALUES ($1, $2, $3)", character, MillisOf(ban.until), ban.reason);
    });
  }

  absl::Status SetPassword(EntityId character, const std::string& password_hash) override {
    return Writing([&] {
      sql::LockAccount(db(), character);
      db().Send("UPDATE accounts SET password_hash = $2 WHERE id = $1", character, password_hash);
      db().Send("DELETE FROM tokens WHERE account = $1", character);
    });
  }

  absl::Status DeleteAccount(EntityId character) override {
    return Writing([&] {
      sql::LockAccount(db(), character);
      for (const v1::Row& row : sql::LockParked(db(), character)) {
        sql::DeleteRow(db(), EntityId{row.id()});
      }
      sql::MakeLettersDue(db(), character);
      db().Send("DELETE FROM tokens WHERE account = $1", character);
      db().Send("DELETE FROM bans WHERE account = $1", character);
      db().Send("DELETE FROM accounts WHERE id = $1", character);
    });
  }

  std::shared_ptr<CommitHistory> history() const final { return history_; }

 protected:
  using Kind = typename Connection::Kind;

  virtual Connection& db() = 0;

  // Connection::Transact, with the check that the store has not been rolled back.
  virtual absl::Status Transact(Kind kind, const std::function<void()>& work) = 0;

  // For a database with several writers. Locks last until the transaction ends.
  virtual void LockOutPublishers() {}
  virtual void FenceOffAllShards() {}
  // Comes before a write that names a Place or a kind, and has no fencing token.
  virtual void LockRevision() {}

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
    history_->NoteEpoch(fence);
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

  template <typename Work>
  sql::Outcome<Work> InTransaction(Kind kind, const Work& work) {
    const std::lock_guard guard(mutex_);
    if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
      return Transact(kind, work);
    } else {
      sql::Outcome<Work> value;
      const absl::Status status = Transact(kind, [&] { value.emplace(work()); });
      if (!status.ok()) value = status;
      return value;
    }
  }
  auto Reading(const auto& work) { return InTransaction(Kind::kRead, work); }
  auto Writing(const auto& work) { return InTransaction(Kind::kWrite, work); }

  // For a backup that has to share the one connection.
  std::recursive_mutex& mutex() { return mutex_; }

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

  const std::shared_ptr<CommitHistory> history_ = std::make_shared<CommitHistory>();
  std::recursive_mutex mutex_;
  uint32_t revision_ = 0;
};

}  // namespace umwelt
