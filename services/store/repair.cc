#include "services/store/repair.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/language/text.h"
#include "services/store/open.h"
#include "services/store/postgres/schema.h"
#include "services/store/postgres/url.h"
#include "services/store/sql/accounts.h"
#include "services/store/sql/revisions.h"
#include "services/store/sqlite/sqlite_file.h"
#include "services/store/state_reset.h"

namespace umwelt {
namespace {

// These two need a transaction that writes, and throw sql::Error.

// Gives each row that cannot be decoded a new state, if the world has its kind or its Place.
template <typename Connection>
class StateResetter {
 public:
  StateResetter(Connection& db, const v1::World& world) : db_(db), world_(world) {
    for (const v1::Kind& kind : world.kinds()) kinds_[kind.key()] = &kind;
    for (const Account& account : sql::Accounts(db)) names_[account.character] = account.name;
    sql::ForEachRow(db, [&](const v1::Row& row) {
      if (!row.has_state()) damaged_[EntityId{row.id()}] = EntityId{row.parent()};
      for (const v1::PlacementState& made : row.state().place().placements()) {
        placed_in_[EntityId{made.entity()}] = EntityId{row.id()};
      }
    });
  }

  std::vector<std::string> Run() && {
    for (const auto& [id, holder] : damaged_) {
      if (const v1::Kind* kind = KindOf(id)) ResetEntity(id, *kind, KindOf(holder));
    }
    if (std::ranges::any_of(damaged_, [](const auto& each) { return IsPlace(each.first); })) {
      ResetPlaces();
    }
    return std::move(changes_);
  }

 private:
  const v1::Kind* KindOf(EntityId id) {
    auto cursor = db_.Query("SELECT kind FROM entities WHERE id = $1", id);
    if (!cursor.Next()) return nullptr;
    const auto found = kinds_.find(std::string(cursor.Bytes(0)));
    return found == kinds_.end() ? nullptr : found->second;
  }

  void ResetEntity(EntityId id, const v1::Kind& kind, const v1::Kind* holder) {
    const std::string what = fmt::format("entity {} ({})", Raw(id), kind.key());
    // Its kind's amount may be more than there was, or than its vessel holds.
    if (bulk::IsFluid(kind.bulk())) {
      sql::DeleteRow(db_, id);
      return Note(what + " could not be decoded, and is removed, as its amount is not known");
    }
    v1::EntityState state = DefaultState(kind, holder);
    const auto name = names_.find(id);
    if (name != names_.end()) {
      state.set_name(name->second);
      state.mutable_character()->set_newborn(false);
    } else if (kind.creature() && placed_in_.contains(id)) {
      state.set_origin(Raw(placed_in_.at(id)));
    }
    Put(id, state);
    Note(fmt::format(
        "{} could not be decoded, and is as its kind is: it keeps its holder and all that it "
        "holds, and has lost its {}, position, memories, properties and timers",
        name != names_.end() ? name->second : what, name != names_.end() ? "mute" : "name"));
  }

  void ResetPlaces() {
    DefaultPlaceStates states;
    sql::ForEachRow(db_, [&](const v1::Row& row) {
      if (!IsPlace(EntityId{row.id()}) && !row.state().has_character()) states.Add(row);
    });
    for (const v1::Place& place : world_.places()) {
      if (!damaged_.contains(PlaceId(place.key()))) continue;
      Put(PlaceId(place.key()), states.Make(place));
      Note(
          fmt::format("Place \"{}\" could not be decoded: it keeps all that is in it, its doors "
                      "are as in the world files, and it has lost its properties and timers",
                      place.key()));
    }
  }

  void Put(EntityId id, const v1::EntityState& state) {
    db_.Run("UPDATE entities SET state = $2 WHERE id = $1", id,
            sql::Blob{state.SerializeAsString()});
  }

  void Note(const std::string& change) { changes_.push_back(Sanitize(change)); }

  Connection& db_;
  const v1::World& world_;
  std::map<std::string, const v1::Kind*> kinds_;
  std::map<EntityId, std::string> names_;
  // With its holder.
  std::map<EntityId, EntityId> damaged_;
  std::map<EntityId, EntityId> placed_in_;
  std::vector<std::string> changes_;
};

template <typename Connection>
class Repairer {
 public:
  Repairer(Connection& db, const Revision& revision)
      : db_(db), playable_(revision.world.playable(0)), shards_(ShardsOfPlaces(revision)) {
    sql::ForEachRow(db, [&](const v1::Row& row) {
      if (IsPlace(EntityId{row.id()})) return;
      entities_[EntityId{row.id()}] = {.parent = EntityId{row.parent()},
                                       .shard = ShardId{row.shard()},
                                       .presence = row.presence(),
                                       .character = row.state().has_character()};
      if (!v1::InnerState().ParseFromString(row.state().inner())) garbled_.push_back(row);
    });
  }

  std::vector<std::string> Run() && {
    SkipUsedIds();
    for (v1::Row& row : garbled_) ClearInnerState(row);
    MatchAccounts();
    for (auto& [id, entity] : entities_) Settle(id);
    for (const EntityId id : spilt_) sql::DeleteRow(db_, id);
    return std::move(changes_);
  }

 private:
  struct Entity {
    EntityId parent;
    ShardId shard;
    v1::Presence presence;
    bool character;
    bool settled = false;
  };

  void SkipUsedIds() {
    History::Issued used;
    used.last_account = db_.Number("SELECT max(id) FROM accounts");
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
    if (sql::SkipIssuedIds(db_, used)) Note("ids that are in use will not be given out again");
  }

  void ClearInnerState(v1::Row& row) {
    row.mutable_state()->clear_inner();
    PutState(row);
    Note(fmt::format("entity {} ({}) has lost its memories, which could not be decoded", row.id(),
                     row.state().kind()));
  }

  void PutState(const v1::Row& row) {
    db_.Run("UPDATE entities SET state = $2 WHERE id = $1", EntityId{row.id()},
            sql::Blob{row.state().SerializeAsString()});
  }

  void MatchAccounts() {
    std::set<EntityId> owned;
    for (const Account& account : sql::Accounts(db_)) {
      owned.insert(account.character);
      if (!entities_.contains(account.character)) GiveCharacter(account);
    }
    std::vector<EntityId> unowned;
    for (const auto& [id, entity] : entities_) {
      if (entity.character && !owned.contains(id)) unowned.push_back(id);
    }
    for (const EntityId id : unowned) GiveAccount(id);
  }

  void GiveCharacter(const Account& account) {
    const Entity& entity = entities_[account.character] = {.parent = start(),
                                                           .shard = shards_.at(start()),
                                                           .presence = v1::PRESENCE_PARKED,
                                                           .character = true};
    v1::Row row;
    row.set_id(Raw(account.character));
    row.set_shard(Raw(entity.shard));
    row.set_parent(Raw(entity.parent));
    row.set_presence(entity.presence);
    row.mutable_state()->set_kind(playable_.kind());
    row.mutable_state()->set_name(account.name);
    row.mutable_state()->mutable_character()->set_newborn(true);
    sql::InsertRow(db_, row);
    Note(fmt::format("account {} had no character, and has a new one", account.name));
  }

  void GiveAccount(EntityId character) {
    const std::string name = sql::Tree(db_, character).front().state().name();
    if (sql::InsertAccount(db_, character, name, "")) {
      return Note(fmt::format(
          "{0} had no account, and has one with no password: run `umwelt admin password {0}`",
          name));
    }
    sql::DeleteRow(db_, character);
    entities_.erase(character);
    Note(fmt::format("entity {} had no account, and is removed, as the name {} is another's",
                     Raw(character), name));
  }

  // Climbs until it meets a Place or a holder that is settled, then settles all on the way down.
  void Settle(EntityId id) {
    std::vector<EntityId> path;
    std::set<EntityId> on_path;
    for (; !IsPlace(id) && !entities_.at(id).settled; id = entities_.at(id).parent) {
      path.push_back(id);
      on_path.insert(id);
      const EntityId holder = entities_.at(id).parent;
      if (on_path.contains(holder) || !(shards_.contains(holder) || entities_.contains(holder))) {
        PutAtStart(id);
      }
    }
    for (; !path.empty(); path.pop_back()) FollowHolder(path.back());
  }

  void PutAtStart(EntityId id) {
    entities_.at(id).parent = start();
    v1::Row row = sql::FindRow(db_, id).value_or(v1::Row());
    const std::string what = fmt::format("entity {} ({})", Raw(id), row.state().kind());
    if (row.state().amount() > 0) {
      spilt_.push_back(id);
      return Note(what + " had lost its vessel, and is removed");
    }
    db_.Run("UPDATE entities SET parent = $2 WHERE id = $1", id, start());
    if (row.has_state()) {
      v1::EntityState& state = *row.mutable_state();
      state.clear_holding();
      state.clear_motion();
      state.clear_seat();
      PutState(row);
    }
    Note(fmt::format("{} was in no Place, and is now in \"{}\"", what, playable_.start()));
  }

  void FollowHolder(EntityId id) {
    Entity& entity = entities_.at(id);
    entity.settled = true;
    const bool held = !IsPlace(entity.parent);
    const ShardId shard = held ? entities_.at(entity.parent).shard : shards_.at(entity.parent);
    v1::Presence presence = held ? entities_.at(entity.parent).presence : entity.presence;
    if (!held && !entity.character && presence == v1::PRESENCE_PARKED) presence = v1::PRESENCE_LIVE;
    if (shard == entity.shard && presence == entity.presence) return;
    entity.shard = shard;
    entity.presence = presence;
    db_.Run("UPDATE entities SET shard = $2, presence = $3 WHERE id = $1", id, shard, presence);
    Note(fmt::format("entity {} now has the shard and the presence of its holder", Raw(id)));
  }

  EntityId start() const { return PlaceId(playable_.start()); }
  void Note(const std::string& change) { changes_.push_back(Sanitize(change)); }

  Connection& db_;
  const v1::Playable& playable_;
  const std::map<EntityId, ShardId> shards_;
  std::map<EntityId, Entity> entities_;
  std::vector<v1::Row> garbled_;
  std::vector<EntityId> spilt_;
  std::vector<std::string> changes_;
};

template <typename Connection>
std::vector<std::string> RepairIn(Connection& db, bool dry_run) {
  std::vector<std::string> changes;
  const absl::Status status = db.Transact(Connection::Kind::kWrite, [&] {
    const std::optional<Revision> revision = sql::NewestRevision(db);
    if (!revision || revision->world.playable().empty()) {
      return absl::FailedPreconditionError(db.name() +
                                           " is empty: no world has been served from it");
    }
    changes = StateResetter(db, revision->world).Run();
    std::ranges::move(Repairer(db, *revision).Run(), std::back_inserter(changes));
    return dry_run ? absl::CancelledError() : absl::OkStatus();
  });
  if (!absl::IsCancelled(status)) sql::ThrowUnlessOk(status);
  return changes;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> RepairStore(const std::string& location, bool dry_run) {
  return sql::Caught<absl::StatusOr<std::vector<std::string>>>([&] {
    sql::ThrowUnlessOk(CheckLocation(location));
    if (pg::IsUrl(location)) {
      pg::Connection db(location, pg::kLongTimeout);
      sql::ThrowUnlessOk(pg::OpenSchema(db, Access::kReadAlone));
      return RepairIn(db, dry_run);
    }
    // First as a reader, which makes no store where there is none.
    OpenSqliteFile(location, Access::kReadAlone);
    SqliteFile file = OpenSqliteFile(location, Access::kServe);
    return RepairIn(file.db, dry_run);
  });
}

}  // namespace umwelt
