// All of a Store that is the same in both databases.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <type_traits>
#include <utility>
#include <vector>

#include "services/store/core/store.h"
#include "services/store/sql/accounts.h"
#include "services/store/sql/revisions.h"
#include "services/store/sql/rows.h"

namespace umwelt {

// Gives each call its transaction, and turns what is thrown within into a status.
template <typename Connection>
class SqlStore : public Store {
 public:
  absl::StatusOr<Revision> Publish(const v1::World& world) override {
    if (absl::Status fault = CheckStoredFormat(world); !fault.ok()) return fault;
    absl::StatusOr<Revision> published = Writing([&] {
      ExcludePublishers();
      std::optional<Revision> previous = sql::NewestRevision(db());
      if (previous && previous->world.SerializeAsString() == world.SerializeAsString()) {
        return *std::move(previous);
      }
      ExcludeWriters();
      return sql::AddRevision(db(), std::move(previous).value_or(Revision()), world);
    });
    if (published.ok()) revision_ = published->number;
    return published;
  }

  absl::StatusOr<std::vector<std::string>> PreviewPublish(const v1::World& newest,
                                                          const v1::World& world) override {
    return Reading([&] { return sql::PlanResettlement(db(), newest, world).notes; });
  }

  absl::StatusOr<uint32_t> NewestNumber() override {
    return Reading(
        [&] { return static_cast<uint32_t>(db().Number("SELECT max(number) FROM revisions")); });
  }

  absl::StatusOr<std::optional<Revision>> NewestRevision() override {
    auto newest = Reading([&] { return sql::NewestRevision(db()); });
    if (newest.ok() && *newest) revision_ = (*newest)->number;
    return newest;
  }

  absl::Status NoteStart(const WorldFolder& folder, uint32_t revision) override {
    return Writing([&] {
      ExcludePublishers();
      sql::NoteStart(db(), folder, revision);
    });
  }

  absl::StatusOr<std::vector<Claim>> Arrivals(ShardId shard) override {
    return Reading([&] { return sql::Arrivals(db(), shard); });
  }

  absl::StatusOr<std::vector<v1::Row>> Locate(EntityId entity) override {
    return Reading([&] { return sql::Locate(db(), entity); });
  }

  absl::StatusOr<std::vector<v1::Row>> Tree(EntityId entity) override {
    return Reading([&] { return sql::Tree(db(), entity); });
  }

  absl::Status AlterParked(EntityId character,
                           const std::function<void(v1::Row&)>& alter) override {
    return Writing([&] {
      HoldRevision();
      sql::AlterParked(db(), character, alter);
    });
  }

  absl::Status ForEachRow(const std::function<void(const v1::Row&)>& visit) override {
    return Reading([&] { sql::ForEachRow(db(), visit); });
  }

  absl::Status AtOneMoment(const std::function<absl::Status()>& reads) override {
    return Reading(reads);
  }

  absl::StatusOr<Account> CreateAccount(const std::string& name, const std::string& password_hash,
                                        v1::Row character) override {
    return Writing([&] {
      HoldRevision();
      Account account = sql::CreateAccount(db(), name, password_hash, character);
      history_->NoteAccount(static_cast<int64_t>(Raw(account.character)));
      return account;
    });
  }

  absl::StatusOr<Account> FindAccount(const std::string& name) override {
    return Reading([&] { return sql::FindAccount(db(), name); });
  }

  absl::StatusOr<Account> FindAccountByToken(const std::string& token_hash, Time now) override {
    return Reading([&] { return sql::FindAccountByToken(db(), token_hash, now); });
  }

  absl::StatusOr<std::vector<Account>> Accounts() override {
    return Reading([&] { return sql::Accounts(db()); });
  }

  absl::Status AddToken(const std::string& token_hash, const Account& account, Time now,
                        Time expires) override {
    return Writing([&] { sql::AddToken(db(), token_hash, account, now, expires); });
  }

  absl::Status SetBan(EntityId character, const Ban& ban) override {
    return Writing([&] { sql::SetBan(db(), character, ban); });
  }

  absl::Status SetPassword(EntityId character, const std::string& password_hash) override {
    return Writing([&] { sql::SetPassword(db(), character, password_hash); });
  }

  absl::Status DeleteAccount(EntityId character) override {
    return Writing([&] { sql::DeleteAccount(db(), character); });
  }

  std::shared_ptr<History> history() const final { return history_; }

 protected:
  using Kind = typename Connection::Kind;

  virtual Connection& db() = 0;

  // As Connection::Transact, with the check that the store has not gone back.
  virtual absl::Status Transact(Kind kind, const std::function<absl::Status()>& work) = 0;

  FencingToken RaiseEpoch(ShardId shard) {
    const FencingToken fence = sql::RaiseEpoch(db(), shard);
    history_->NoteEpoch(fence);
    return fence;
  }

  // Without its own state, a Place would make all of its placements a second time.
  LoadedShard ReadShard(FencingToken fence) {
    std::vector<v1::Row> rows = sql::LiveRows(db(), fence.shard);
    for (const v1::Row& row : rows) {
      if (row.has_state() || !IsPlace(EntityId{row.id()})) continue;
      const Revision newest = sql::NewestRevision(db()).value_or(Revision());
      RefuseDamagedPlace(db().name(), newest.world, EntityId{row.id()});
    }
    return {fence, std::move(rows)};
  }

  // For a database that has several writers at once. Each holds until the transaction ends.
  virtual void ExcludePublishers() {}
  virtual void ExcludeWriters() {}
  // Before a write that names a Place or a kind, and has no lease to fence it.
  virtual void HoldRevision() {}

  // The last that the caller was given, or 0.
  uint32_t revision() const { return revision_; }

  template <typename Work, typename Value = std::invoke_result_t<Work>>
  auto Within(Kind kind, const Work& work) {
    const std::lock_guard guard(mutex_);
    if constexpr (std::is_same_v<Value, absl::Status>) {
      return Transact(kind, work);
    } else if constexpr (std::is_void_v<Value>) {
      return Transact(kind, [&] {
        work();
        return absl::OkStatus();
      });
    } else {
      absl::StatusOr<Value> value;
      const absl::Status status = Within(kind, [&] { value.emplace(work()); });
      if (!status.ok()) value = status;
      return value;
    }
  }
  auto Reading(const auto& work) { return Within(Connection::Kind::kRead, work); }
  auto Writing(const auto& work) { return Within(Connection::Kind::kWrite, work); }

  // For a backup that has to share the one connection.
  std::recursive_mutex& mutex() { return mutex_; }

 private:
  const std::shared_ptr<History> history_ = std::make_shared<History>();
  std::recursive_mutex mutex_;
  uint32_t revision_ = 0;
};

}  // namespace umwelt
