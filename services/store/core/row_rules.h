// What makes a row or a write fit to store, whichever database holds it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/status/statusor.h>

#include "actors/rules/core/write.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

// Refuses a row that could be written but never loaded again.
absl::StatusOr<std::string> EncodeState(const v1::Row& row);

// The row of `root`, then those within it: holders first, and each holder's by id.
std::vector<v1::Row> HoldersFirst(EntityId root, std::vector<v1::Row> rows);

// Whether a claim may bring the first of these rows to life. Failing its write instead would stop a
// whole shard for the sake of one traveller. Its Place sets aside any other that is damaged.
bool FitToClaim(const std::vector<v1::Row>& tree);

// These throw sql::Error. `store` is its name.
[[noreturn]] void RefuseDamaged(const std::string& store, uint64_t entity, std::string_view how);
[[noreturn]] void RefuseDamagedPlace(const std::string& store, const v1::World& world, EntityId id);
std::vector<v1::Row> Decodable(const std::string& store, std::vector<v1::Row> rows);
// Refuses only a damaged root. Other damaged rows are left out, with all that they hold.
std::vector<v1::Row> DecodablePart(const std::string& store, std::vector<v1::Row> tree);

// Checks each write of a transaction in full before any of it is made, so that none has to be
// undone.
class WriteChecker {
 public:
  // Gives none for a shard that does not exist.
  using EpochOf = std::function<std::optional<int64_t>(ShardId)>;

  explicit WriteChecker(EpochOf epoch_of) : epoch_of_(std::move(epoch_of)) {}

  // The encoded state of each of its puts. Once a write fails, so do all after it under its lease.
  absl::StatusOr<std::vector<std::string>> Check(const Write& write);

 private:
  absl::StatusOr<std::vector<std::string>> CheckAlone(const Write& write);
  std::optional<int64_t> Epoch(ShardId shard);

  EpochOf epoch_of_;
  std::map<ShardId, std::optional<int64_t>> epochs_;
  std::map<std::pair<ShardId, uint32_t>, absl::Status> failed_;
};

}  // namespace umwelt
