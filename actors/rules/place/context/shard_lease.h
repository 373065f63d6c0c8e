// What the Places of one loaded shard share, until its epoch ends. For the node's lease, see
// NodeLease.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "actors/rules/core/world.h"

namespace umwelt {

struct PlaceTiming {
  // The least time between two batches for players.
  Millis flush_interval{50};
  // How long a character stays once its stream is gone.
  Millis linger = std::chrono::seconds(30);
};

// One copy of a region.
struct Instance {
  const v1::Region* region = nullptr;
  std::string key;
  // Zero outside any instance.
  uint64_t copy = 0;
};

// What the Places of one loaded shard have in common, or those of one instance within it.
class ShardLease {
 public:
  ShardLease(const World& world, FencingToken fence, PlaceTiming timing)
      : world(world), fence(fence), timing(timing), ids_fence_(fence) {}
  // An instance's rules take it for its template's shard, and its Places for the template's. Their
  // actors put that right in whatever goes out or comes in.
  ShardLease(const ShardLease& host, Instance instance)
      : world(host.world),
        fence{world.shards().at(instance.region->key()), host.fence.epoch},
        timing(host.timing),
        instance(std::move(instance)),
        ids_fence_(host.fence),
        counter_(host.counter_) {}

  // Throws when the epoch has no ids left, so that the shard is loaded again under a new one.
  EntityId NewId() {
    const uint32_t counter = ++*counter_;
    if ((counter >> kCounterBits) != 0) throw std::overflow_error("the epoch has run out of ids");
    return MakeEntityId(ids_fence_, counter);
  }
  bool out_of_ids() const { return (*counter_ >> kCounterBits) != 0; }

  const World& world;
  const FencingToken fence;
  const PlaceTiming timing;
  const Instance instance;

 private:
  const FencingToken ids_fence_;
  const std::shared_ptr<std::atomic<uint32_t>> counter_ = std::make_shared<std::atomic<uint32_t>>();
};

}  // namespace umwelt
