// Checks of rows and writes, for both databases.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/status/statusor.h>

#include "actors/rules/core/write.h"
#include "services/store/core/sql_error.h"

namespace umwelt {

// Refuses a row that could be written but never loaded again.
absl::StatusOr<std::string> EncodeState(const v1::Row& row);

// The row of `root`, then those within it: holders first, and each holder's by id.
std::vector<v1::Row> HoldersFirst(EntityId root, std::vector<v1::Row> rows);

// False if the root of a claimed tree is damaged. The claim then takes nothing, since failing its
// write would stop a whole shard for one traveller. Damaged held rows are set aside by the Place.
bool IsClaimable(const std::vector<v1::Row>& tree);

// Tells a retry from another group.
uint64_t FingerprintOf(std::span<const Write> writes);

sql::Error NoSuchEntity(EntityId entity);

// These throw sql::Error. `store` is the store's name.
[[noreturn]] void ThrowDamaged(const std::string& store, uint64_t entity, std::string_view how);
std::vector<v1::Row> RequireDecoded(const std::string& store, std::vector<v1::Row> rows);
// Throws only if the root is missing or damaged. Drops other damaged rows, and all that they hold.
std::vector<v1::Row> DecodedPart(const std::string& store, EntityId root,
                                 std::vector<v1::Row> tree);

// Checks a whole write before any of it is made, so that nothing has to be undone.
class WriteChecker {
 public:
  // Returns none for a shard that does not exist.
  using EpochOf = std::function<std::optional<int64_t>(ShardId)>;

  explicit WriteChecker(EpochOf epoch_of) : epoch_of_(std::move(epoch_of)) {}

  // Returns the encoded state of each put. Once a write fails, so do later ones with its token.
  absl::StatusOr<std::vector<std::string>> Check(const Write& write);

 private:
  absl::StatusOr<std::vector<std::string>> CheckAlone(const Write& write);
  std::optional<int64_t> Epoch(ShardId shard);

  EpochOf epoch_of_;
  std::map<ShardId, std::optional<int64_t>> epochs_;
  std::map<std::pair<ShardId, uint32_t>, absl::Status> failed_;
};

}  // namespace umwelt
