#include "services/store/core/row_rules.h"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "actors/rules/core/random.h"
#include "services/logging/log.h"

namespace umwelt {
namespace {

constexpr size_t kMaxStateBytes = 16 << 20;

}  // namespace

absl::StatusOr<std::string> EncodeState(const v1::Row& row) {
  const auto refuse = [&](std::string_view why) {
    return absl::InvalidArgumentError(fmt::format("entity {} cannot be stored: {}", row.id(), why));
  };
  if (row.id() == 0 || std::max(row.id(), row.parent()) > std::numeric_limits<int64_t>::max()) {
    return refuse("its id or its parent's is out of range");
  }
  if (row.presence() == v1::PRESENCE_UNSPECIFIED) return refuse("it has no presence");
  // PostgreSQL would refuse the whole transaction, and every retry of it.
  if (row.state().kind().find('\0') != std::string::npos) return refuse("its kind has a NUL");
  std::string state = row.state().SerializeAsString();
  if (state.size() > kMaxStateBytes) return refuse("its state is too large");
  // Protobuf encodes such a string, and then refuses to decode it.
  if (!v1::EntityState().ParseFromString(state)) return refuse("it has text that is not UTF-8");
  return state;
}

std::vector<v1::Row> HoldersFirst(EntityId root, std::vector<v1::Row> rows) {
  std::ranges::sort(rows, {}, &v1::Row::id);
  std::vector<v1::Row> tree;
  std::multimap<uint64_t, v1::Row> held;
  for (v1::Row& row : rows) {
    // A row has one parent, so any cycle that can be reached passes through the root.
    if (row.id() == Raw(root)) {
      tree.push_back(std::move(row));
    } else {
      const uint64_t parent = row.parent();
      held.emplace(parent, std::move(row));
    }
  }
  for (size_t holder = 0; holder < tree.size(); ++holder) {
    for (auto [each, end] = held.equal_range(tree[holder].id()); each != end; ++each) {
      tree.push_back(std::move(each->second));
    }
  }
  return tree;
}

bool IsClaimable(const std::vector<v1::Row>& tree) {
  if (tree.empty() || tree.front().has_state()) return true;
  log::Error("damaged entity left unclaimed", {{"entity", tree.front().id()}});
  return false;
}

uint64_t FingerprintOf(std::span<const Write> writes) {
  uint64_t hash = StableHash("");
  for (const Write& write : writes) {
    const Claim claim = write.claim.value_or(Claim());
    hash = StableHash(fmt::format("/{} {} {} {} {}", Raw(write.fence.shard), write.fence.epoch,
                                  Raw(claim.entity), Raw(claim.place), claim.parked_too),
                      hash);
    for (const v1::Row& row : write.puts) hash = StableHash(row.SerializeAsString(), hash);
    for (const EntityId id : write.deletes) hash = StableHash(fmt::format("-{}", Raw(id)), hash);
    for (const v1::Letter& letter : write.letters)
      hash = StableHash(letter.SerializeAsString(), hash);
    for (const uint64_t number : write.handled) hash = Mix(hash, number);
    for (const EntityId id : write.collect) hash = Mix(hash, Raw(id));
    if (write.ending) hash = Mix(hash, Raw(write.ending->places.front()));
  }
  return hash;
}

sql::Error NoSuchEntity(EntityId entity) {
  return sql::Error(absl::NotFoundError(fmt::format("there is no entity {}", Raw(entity))));
}

void ThrowDamaged(const std::string& store, uint64_t entity, std::string_view how) {
  throw sql::Error(absl::DataLossError(fmt::format(
      "{} is damaged: entity {} {}; `umwelt audit` lists all that is wrong", store, entity, how)));
}

std::vector<v1::Row> RequireDecoded(const std::string& store, std::vector<v1::Row> rows) {
  for (const v1::Row& row : rows) {
    if (row.has_state()) continue;
    ThrowDamaged(store, row.id(),
                 "has a state that cannot be decoded, which `umwelt repair` fixes");
  }
  return rows;
}

std::vector<v1::Row> DecodedPart(const std::string& store, EntityId root,
                                 std::vector<v1::Row> tree) {
  if (tree.empty()) throw NoSuchEntity(root);
  RequireDecoded(store, {tree.front()});
  std::erase_if(tree, [](const v1::Row& row) { return !row.has_state(); });
  return HoldersFirst(root, std::move(tree));
}

absl::StatusOr<std::vector<std::string>> WriteChecker::Check(const Write& write) {
  const std::pair fence(write.fence.shard, write.fence.epoch);
  if (const auto failed = failed_.find(fence); failed != failed_.end()) return failed->second;
  absl::StatusOr<std::vector<std::string>> states = CheckAlone(write);
  if (!states.ok()) failed_[fence] = states.status();
  return states;
}

absl::StatusOr<std::vector<std::string>> WriteChecker::CheckAlone(const Write& write) {
  const auto [shard, epoch] = write.fence;
  const bool barrier = write.empty();
  if (barrier && shard == ShardId::kNone) return std::vector<std::string>();
  if (Epoch(shard) != int64_t{epoch}) {
    return absl::AbortedError(fmt::format("epoch {} of shard {} is stale", epoch, Raw(shard)));
  }
  std::vector<std::string> states;
  for (const v1::Row& row : write.puts) {
    if (!Epoch(ShardId{row.shard()})) {
      return absl::InvalidArgumentError(
          fmt::format("entity {} cannot be stored: there is no shard {}", row.id(), row.shard()));
    }
    absl::StatusOr<std::string> state = EncodeState(row);
    if (!state.ok()) return state.status();
    states.push_back(*std::move(state));
  }
  return states;
}

std::optional<int64_t> WriteChecker::Epoch(ShardId shard) {
  const auto [known, added] = epochs_.try_emplace(shard);
  if (added) known->second = epoch_of_(shard);
  return known->second;
}

}  // namespace umwelt
