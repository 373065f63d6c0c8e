// Id types, and time.
#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace umwelt {

using Millis = std::chrono::milliseconds;
using Time = std::chrono::sys_time<Millis>;

constexpr Time TimeOf(int64_t ms) { return Time(Millis(ms)); }
constexpr int64_t MillisOf(Time time) { return time.time_since_epoch().count(); }

// An entity's permanent id. It never reaches a player.
enum class EntityId : uint64_t { kNone = 0 };

// Names an entity to its observers, for one visit to a Place.
enum class Handle : uint64_t { kNone = 0 };

// The store's number for a region, from 1.
enum class ShardId : uint32_t { kNone = 0 };

template <typename Id>
constexpr std::underlying_type_t<Id> Raw(Id id) {
  return static_cast<std::underlying_type_t<Id>>(id);
}

// The right to write a shard's rows. Every load raises the epoch, which fences off earlier holders.
struct FencingToken {
  ShardId shard = ShardId::kNone;
  uint32_t epoch = 0;
};

// An id is (shard, epoch, counter) in 62 bits, so making one needs no coordination. Bit 62 marks a
// Place, shard 0 a character, and the sign bit stays clear for SQL's sake.
inline constexpr int kShardBits = 14;
inline constexpr int kEpochBits = 20;
inline constexpr int kCounterBits = 28;
inline constexpr uint64_t kPlaceBit = uint64_t{1} << (kShardBits + kEpochBits + kCounterBits);

constexpr EntityId MakeEntityId(FencingToken fence, uint32_t counter) {
  return EntityId{(uint64_t{Raw(fence.shard)} << (kEpochBits + kCounterBits)) |
                  (uint64_t{fence.epoch} << kCounterBits) | counter};
}

// Accounts are numbered from 1.
constexpr EntityId CharacterId(uint64_t account) { return EntityId{account}; }

// Only characters' ids are this small.
constexpr bool IsCharacter(EntityId id) { return id != EntityId::kNone && Raw(id) <= UINT32_MAX; }

// FNV-1a. Stored ids depend on it.
constexpr uint64_t StableHash(std::string_view text, uint64_t hash = 0xcbf29ce484222325) {
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

// A Place's id follows from its key, so any Place can address any other.
constexpr EntityId PlaceId(std::string_view key) {
  return EntityId{kPlaceBit | (StableHash(key) & (kPlaceBit - 1))};
}

// The broadcast address of a PlaceMessage.
inline constexpr EntityId kEveryPlace{1};

// For an exit, and for a placed part of a relay, which others must be able to address before it
// exists. These ids are in shard 0, far above any account's.
constexpr EntityId FixedId(std::string_view place, std::string_view within) {
  constexpr uint64_t kFixedBit = uint64_t{1} << (kEpochBits + kCounterBits - 1);
  return EntityId{kFixedBit |
                  (StableHash(within, StableHash("/", StableHash(place))) & (kFixedBit - 1))};
}

constexpr bool IsPlace(EntityId id) { return (Raw(id) & kPlaceBit) != 0; }

}  // namespace umwelt
