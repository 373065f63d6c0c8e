// The part of a Store that lets many nodes use one database: PostgreSQL, or the simulator's.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "services/store/core/row_rules.h"
#include "services/store/sql/commit_numbers.h"
#include "services/store/sql/sql_store.h"

namespace umwelt {

template <typename Connection>
class SharedStore : public SqlStore<Connection> {
 public:
  using SqlStore<Connection>::history;

  explicit SharedStore(Access access) : served_(access == Access::kServe) {}

  // The rows are read only after the new epoch is committed. So they hold all that the last owner
  // wrote, and a slow read keeps nobody waiting.
  absl::StatusOr<LoadedShard> LoadShard(ShardId shard) override {
    const absl::StatusOr<FencingToken> fence = this->Writing([&] {
      const FencingToken raised = this->RaiseEpoch(shard);
      RequireSameRevision();
      return raised;
    });
    if (!fence.ok()) return fence.status();
    return this->Reading([&] {
      AllowSlowRead();
      return this->ReadShard(*fence);
    });
  }

  // If the connection is lost during COMMIT, the group may have been made. Making it again could
  // bring back a traveller that another node has claimed since, and skipping it could lose it. So a
  // retry looks up the group's number.
  absl::StatusOr<std::vector<WriteResult>> Commit(std::span<const Write> writes) override {
    if (unconfirmed_ && unconfirmed_->fingerprint != FingerprintOf(writes)) unconfirmed_.reset();
    std::optional<std::vector<WriteResult>> results;
    absl::Status status = TransactUnchecked(Kind::kWrite, [&] {
      results.reset();
      if (unconfirmed_) {
        CheckHistory(std::nullopt);
        if (sql::WasCommitted(db(), last_group_)) return;
      }
      unconfirmed_.reset();
      ++last_group_.number;
      results = CheckAndWrite(last_group_, writes);
    });
    if (status.ok()) {
      history()->NoteCommit(last_group_.writer, last_group_.number);
      return results ? *std::move(results) : std::exchange(unconfirmed_, {})->results;
    }
    if (results) unconfirmed_ = {FingerprintOf(writes), *std::move(results)};
    return status;
  }

  absl::Status Verify() override {
    return this->Reading([] {});
  }

  // Unchecked, since the check would record the recovery that this replaces.
  absl::Status Recover(const CommitHistory& lost) override {
    return TransactUnchecked(Kind::kWrite, [&] {
      this->LockOutPublishers();
      LockAllShards();
      sql::SkipIssuedIds(db(), lost.issued());
      sql::AnnounceRecovery(db(), lost);
    });
  }

  absl::StatusOr<std::filesystem::path> SaveIfDeleted() override { return std::filesystem::path(); }

 protected:
  using Kind = typename Connection::Kind;
  using SqlStore<Connection>::db;

  // As Connection::Transact. After UNAVAILABLE, the commit may or may not have been made.
  virtual absl::Status TransactUnchecked(Kind kind, const std::function<void()>& work) = 0;
  virtual bool in_transaction() const = 0;
  // Begins a transaction: makes CommitHistory::Check, and gives the commit its number, if any.
  virtual void CheckHistory(std::optional<sql::CommitNumber> commit) = 0;
  // CheckHistory, and then the writes, which can share round trips.
  virtual std::vector<WriteResult> CheckAndWrite(sql::CommitNumber commit,
                                                 std::span<const Write> writes) = 0;
  // These last until the transaction ends.
  virtual void LockAllShards() {}
  virtual void ShareRevisionLock() {}
  virtual void AllowSlowRead() {}

  bool served() const { return served_; }

 private:
  // A group whose COMMIT was sent but not confirmed, with its results if it was committed.
  struct UnconfirmedGroup {
    uint64_t fingerprint = 0;
    std::vector<WriteResult> results;
  };

  absl::Status Transact(Kind kind, const std::function<void()>& work) override {
    if (!served_ || in_transaction()) return TransactUnchecked(kind, work);
    const bool writing = kind == Kind::kWrite;
    absl::Status status = TransactUnchecked(kind, [&] {
      if (writing) ++last_other_.number;
      CheckHistory(writing ? std::optional(last_other_) : std::nullopt);
      work();
    });
    if (status.ok() && writing) history()->NoteCommit(last_other_.writer, last_other_.number);
    return status;
  }

  // A node that still runs the old revision could send a traveller to a Place that has moved or
  // gone, from any shard. So every epoch is raised.
  void FenceOffAllShards() override {
    LockAllShards();
    db().Send("UPDATE shards SET epoch = epoch + 1");
  }

  void LockRevision() override {
    ShareRevisionLock();
    RequireSameRevision();
  }

  void RequireSameRevision() {
    const uint32_t newest = sql::NewestRevisionNumber(db());
    if (this->revision() == 0 || newest == this->revision()) return;
    sql::Refuse(db().name(),
                fmt::format("has revision {} of the world, and this node still runs {}; try again",
                            newest, this->revision()));
  }

  const bool served_;
  sql::CommitNumber last_group_;
  std::optional<UnconfirmedGroup> unconfirmed_;
  // Other writes have their own numbers, as they may come between a group and its retry.
  sql::CommitNumber last_other_;
};

}  // namespace umwelt
