// How actors reach the store.
#pragma once

#include <functional>
#include <vector>

#include "actors/rules/core/write.h"

namespace umwelt {

// Commits writes in the order they were submitted. Safe to call from any thread.
class Journal {
 public:
  // Gets the rows that the write claimed, holders first.
  using Committed = std::function<void(std::vector<v1::Row> claimed)>;

  virtual ~Journal() = default;

  // Calls `committed`, which may be empty and must not block, once the write is durable. A write is
  // retried and never skipped. If it can never succeed, neither it nor any later write of the same
  // epoch is made or answered, and the shard is discarded.
  virtual void Submit(Write write, Committed committed) = 0;

  // Whether writes are failing or piling up, so that whatever can wait should.
  virtual bool Backlogged() const = 0;
};

}  // namespace umwelt
