// The Store on the simulator's Database.
#include <utility>

#include "loadtest/simulator/database/database.h"
#include "services/store/sql/copy_tables.h"
#include "services/store/sql/shared_store.h"
#include "services/store/sqlite/writes.h"

namespace umwelt::sim {
namespace {

class SimulatedStore final : public SharedStore<sqlite::Connection> {
 public:
  SimulatedStore(Database& database, std::unique_ptr<DatabaseLink> link)
      : SharedStore(Access::kServe), database_(database), link_(std::move(link)) {}

  absl::StatusOr<LoadedShard> LoadShard(ShardId shard) override {
    absl::StatusOr<LoadedShard> loaded = SharedStore::LoadShard(shard);
    if (loaded.ok()) database_.observer().Loaded(id_, loaded->fence);
    return loaded;
  }

  absl::Status Backup(const std::filesystem::path& file) override {
    return sql::CatchAsStatus([&] {
      FillNewSqliteFile(file, [&](sqlite::Connection& copy) { sql::CopyTables(db(), copy); });
    });
  }

 private:
  sqlite::Connection& db() override { return database_.sql(); }
  bool in_transaction() const override { return in_transaction_; }

  absl::Status TransactUnchecked(Kind kind, const std::function<void()>& work) override {
    if (in_transaction_) return sql::CatchAsStatus(work);
    absl::Status outcome;
    const absl::Status answered = link_->Run(
        [&](const auto& /*session*/) {
          in_transaction_ = true;
          outcome = db().Transact(kind, work);
          in_transaction_ = false;
        },
        /*owns=*/false);
    return answered.ok() ? outcome : answered;
  }

  void CheckHistory(std::optional<sql::CommitNumber> commit) override {
    database_.CheckHistory(*history());
    if (commit) sql::NumberCommit(db(), *commit);
  }

  std::vector<WriteResult> CheckAndWrite(sql::CommitNumber commit,
                                         std::span<const Write> writes) override {
    CheckHistory(commit);
    std::vector<WriteResult> results = sqlite::ApplyWrites(db(), writes);
    for (size_t i = 0; i < writes.size(); ++i)
      database_.observer().Committed(id_, writes[i], results[i]);
    return results;
  }

  Database& database_;
  const std::unique_ptr<DatabaseLink> link_;
  const int id_ = database_.NewWriter();
  bool in_transaction_ = false;
};

}  // namespace

std::unique_ptr<Store> OpenSimulatedStore(Database& database, std::unique_ptr<DatabaseLink> link) {
  return std::make_unique<SimulatedStore>(database, std::move(link));
}

}  // namespace umwelt::sim
