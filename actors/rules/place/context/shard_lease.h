// What the Places of one loaded shard share, until its epoch ends. For the node's lease, see
// NodeLease.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <stdexcept>

#include "actors/rules/core/world.h"

namespace umwelt {

struct PlaceTiming {
  // The least time between two batches for players.
  Millis flush_interval{50};
  // How long a character stays once its stream is gone.
  Millis linger = std::chrono::seconds(30);
};

// What the Places of one loaded shard have in common.
class ShardLease {
 public:
  ShardLease(const World& world, FencingToken fence, PlaceTiming timing)
      : world(world), fence(fence), timing(timing) {}

  // Throws when the epoch has no ids left, so that the shard is loaded again under a new one.
  EntityId NewId() {
    const uint32_t counter = ++counter_;
    if ((counter >> kCounterBits) != 0) throw std::overflow_error("the epoch has run out of ids");
    return MakeEntityId(fence, counter);
  }
  bool out_of_ids() const { return (counter_ >> kCounterBits) != 0; }

  const World& world;
  const FencingToken fence;
  const PlaceTiming timing;

 private:
  std::atomic<uint32_t> counter_ = 0;
};

}  // namespace umwelt
