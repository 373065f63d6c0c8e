#include "services/store/repair.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/store/open.h"
#include "services/store/postgres/schema.h"
#include "services/store/postgres/url.h"
#include "services/store/sql/accounts.h"
#include "services/store/sql/letters.h"
#include "services/store/sql/revisions.h"
#include "services/store/sqlite/sqlite_file.h"
#include "services/store/sqlite/sqlite_schema.h"
#include "services/store/state_reset.h"

namespace umwelt {
namespace {

// Makes ids, accounts and holders consistent. Needs a write transaction, and throws sql::Error.
template <typename Connection>
class RowRepairer {
 public:
  RowRepairer(Connection& db, const Revision& revision, std::vector<std::string>& changes)
      : db_(db), playable_(revision.world.playable(0)), places_(revision), changes_(changes) {
    sql::ForEachLetter(
        db, [&](const v1::Row& row) { parcels_.insert(EntityId{row.state().letter().parcel()}); });
    parcels_.erase(EntityId::kNone);
    sql::ForEachRow(db, [&](const v1::Row& row) {
      if (!IsPlace(EntityId{row.id()})) Add(row);
    });
  }

  void Run() {
    SkipUsedIds();
    for (v1::Row& row : damaged_memories_) ClearMemories(row);
    MatchAccounts();
    for (const auto& [id, entity] : entities_) RepairHolders(id);
    for (const EntityId id : fluids_without_vessel_) sql::DeleteRow(db_, id);
  }

 private:
  struct Entity {
    EntityId parent;
    ShardId shard;
    v1::Presence presence;
    bool character;
    bool service;
    bool reaches_place = false;
  };

  void Add(const v1::Row& row) {
    entities_[EntityId{row.id()}] = {.parent = EntityId{row.parent()},
                                     .shard = ShardId{row.shard()},
                                     .presence = row.presence(),
                                     .character = row.state().has_character(),
                                     .service = !row.state().service().empty(),
                                     // A message is as good as a Place.
                                     .reaches_place = parcels_.contains(EntityId{row.parent()})};
    if (!v1::InnerState().ParseFromString(row.state().inner())) damaged_memories_.push_back(row);
  }

  // Takes apart each id that is in use, to find the highest epochs and account number.
  void SkipUsedIds() {
    CommitHistory::IssuedIds used;
    used.last_account = db_.Number(
        "SELECT max(id) FROM (SELECT id FROM accounts UNION SELECT id FROM characters) AS ids");
    for (const auto& [id, entity] : entities_) {
      for (const EntityId each : {id, entity.parent}) {
        if (IsPlace(each)) continue;
        const ShardId shard{static_cast<uint32_t>(Raw(each) >> (kEpochBits + kCounterBits))};
        const auto epoch = static_cast<uint32_t>(Raw(each) >> kCounterBits) % (1U << kEpochBits);
        if (shard != ShardId::kNone) {
          used.epochs[shard] = std::max(used.epochs[shard], epoch);
        } else if (epoch == 0) {
          used.last_account = std::max(used.last_account, static_cast<int64_t>(Raw(each)));
        }
      }
    }
    if (sql::SkipIssuedIds(db_, used)) Report("ids that are in use will not be given out again");
  }

  void ClearMemories(v1::Row& row) {
    row.mutable_state()->clear_inner();
    sql::UpdateState(db_, EntityId{row.id()}, row.state());
    Report(fmt::format("entity {} ({}) has lost its memories, which could not be decoded", row.id(),
                       row.state().kind()));
  }

  void MatchAccounts() {
    // Such a character gets an account of its own below.
    db_.Run("DELETE FROM characters WHERE account NOT IN (SELECT id FROM accounts)");
    std::set<EntityId> owned;
    for (const AccountCharacter& character : sql::Characters(db_)) {
      owned.insert(character.id);
      if (!entities_.contains(character.id)) CreateRowFor(character);
    }
    std::vector<EntityId> unowned;
    for (const auto& [id, entity] : entities_) {
      if (entity.character && !owned.contains(id)) unowned.push_back(id);
    }
    for (const EntityId id : unowned) CreateAccountFor(id);
    // Or that device, or that issuer's user, could neither sign in nor make a new account.
    db_.Run("DELETE FROM logins WHERE account NOT IN (SELECT account FROM characters)");
  }

  void CreateRowFor(const AccountCharacter& character) {
    v1::Row row;
    row.set_id(Raw(character.id));
    row.set_shard(Raw(places_.ShardOf(start()).value_or(ShardId::kNone)));
    row.set_parent(Raw(start()));
    row.set_presence(v1::PRESENCE_PARKED);
    row.mutable_state()->set_kind(playable_.kind());
    row.mutable_state()->set_name(character.name);
    row.mutable_state()->mutable_character()->set_newborn(true);
    sql::InsertRow(db_, row);
    Add(row);
    Report(fmt::format("account {} had no character, and has a new one", character.name));
  }

  void CreateAccountFor(EntityId character) {
    const std::string name = sql::FindRow(db_, character).value_or(v1::Row()).state().name();
    const AccountId account{static_cast<int64_t>(Raw(character))};
    if (sql::InsertCharacter(db_, character, account, name)) {
      sql::InsertAccount(db_, account, "");
      return Report(fmt::format(
          "{0} had no account, and has one with no password: run `umwelt admin password {0}`",
          name));
    }
    sql::DeleteRow(db_, character);
    entities_.erase(character);
    Report(fmt::format("entity {} had no account, and is removed, as the name {} is another's",
                       Raw(character), name));
  }

  // Follows holders up to a Place, and cuts the chain at a cycle or a missing holder. Then gives
  // each entity on the way down its holder's shard and presence.
  void RepairHolders(EntityId id) {
    std::vector<EntityId> path;
    std::set<EntityId> on_path;
    for (; !IsPlace(id) && !entities_.at(id).reaches_place; id = entities_.at(id).parent) {
      path.push_back(id);
      on_path.insert(id);
      const EntityId holder = entities_.at(id).parent;
      if (on_path.contains(holder) || !(places_.ShardOf(holder) || entities_.contains(holder))) {
        MoveToStart(id);
      }
    }
    for (; !path.empty(); path.pop_back()) MatchHolder(path.back());
  }

  void MoveToStart(EntityId id) {
    entities_.at(id).parent = start();
    v1::Row row = sql::FindRow(db_, id).value_or(v1::Row());
    const std::string what = fmt::format("entity {} ({})", Raw(id), row.state().kind());
    if (row.state().amount() > 0) {
      fluids_without_vessel_.push_back(id);
      return Report(what + " had lost its vessel, and is removed");
    }
    db_.Run("UPDATE entities SET parent = $2 WHERE id = $1", id, start());
    if (row.has_state()) {
      v1::EntityState& state = *row.mutable_state();
      state.clear_holding();
      state.clear_motion();
      state.clear_seat();
      sql::UpdateState(db_, EntityId{row.id()}, row.state());
    }
    Report(fmt::format("{} was in no Place, and is now in \"{}\"", what, playable_.start()));
  }

  void MatchHolder(EntityId id) {
    Entity& entity = entities_.at(id);
    entity.reaches_place = true;
    const bool held = !IsPlace(entity.parent);
    const ShardId shard = held ? entities_.at(entity.parent).shard
                               : places_.ShardOf(entity.parent).value_or(entity.shard);
    v1::Presence presence = held ? entities_.at(entity.parent).presence : entity.presence;
    const bool may_park = entity.character || entity.service;
    if (!held &&
        (presence == v1::PRESENCE_POSTED || (presence == v1::PRESENCE_PARKED && !may_park)))
      presence = v1::PRESENCE_LIVE;
    if (shard == entity.shard && presence == entity.presence) return;
    entity.shard = shard;
    entity.presence = presence;
    db_.Run("UPDATE entities SET shard = $2, presence = $3 WHERE id = $1", id, shard, presence);
    Report(fmt::format("entity {} now has the shard and the presence of its holder", Raw(id)));
  }

  EntityId start() const { return PlaceId(playable_.start()); }
  void Report(std::string change) { changes_.push_back(std::move(change)); }

  Connection& db_;
  const v1::Playable& playable_;
  const PlaceIndex places_;
  std::set<EntityId> parcels_;
  std::vector<std::string>& changes_;
  std::map<EntityId, Entity> entities_;
  std::vector<v1::Row> damaged_memories_;
  std::vector<EntityId> fluids_without_vessel_;
};

template <typename Connection>
std::vector<std::string> RepairIn(Connection& db, void (*migrate)(Connection&), bool dry_run) {
  std::vector<std::string> changes;
  const absl::Status status = db.Transact(Connection::Kind::kWrite, [&] {
    migrate(db);
    const std::optional<Revision> revision = sql::NewestRevision(db);
    if (!revision || revision->world.playable().empty()) sql::Refuse(db.name(), sql::kHasNoWorld);
    changes.clear();
    StateResetter(db, revision->world, changes).Run();
    RowRepairer(db, *revision, changes).Run();
    // An error rolls the transaction back.
    return dry_run ? absl::CancelledError() : absl::OkStatus();
  });
  if (!absl::IsCancelled(status)) sql::ThrowUnlessOk(status);
  for (std::string& change : changes) change = Sanitize(change);
  return changes;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> RepairStore(const std::string& location, bool dry_run) {
  return sql::CatchAsStatus<absl::StatusOr<std::vector<std::string>>>([&] {
    sql::ThrowUnlessOk(CheckLocation(location));
    if (pg::IsUrl(location)) {
      pg::Connection db(location, pg::kLongTimeout);
      sql::ThrowUnlessOk(pg::OpenSchema(db, Access::kReadAlone));
      return RepairIn(db, pg::MigrateWorld, dry_run);
    }
    SqliteFile file = OpenUnmigrated(location);
    return RepairIn(file.db, ApplyMigrations, dry_run);
  });
}

}  // namespace umwelt
