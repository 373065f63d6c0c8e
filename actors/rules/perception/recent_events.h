// Which events an observer has lately perceived, so that a relay cannot show it one again.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <unordered_set>
#include <vector>

#include "actors/rules/core/ids.h"

namespace umwelt {

class RecentEvents {
 public:
  void Add(uint64_t id) {
    ids_.push_back(id);
    if (index_ != nullptr) index_->insert(id);
  }

  bool Contains(uint64_t id) {
    if (ids_.size() <= kMaxScanned) return std::ranges::count(ids_, id) > 0;
    if (index_ == nullptr) index_ = std::make_unique<Index>(ids_.begin(), ids_.end());
    return index_->contains(id);
  }

  // Call between batches.
  void Prune(Time now) {
    if (now - pruned_at_ < kKeptFor && ids_.size() < size_at_prune_ + kKept) return;
    ids_ = std::vector(ids_.begin() + static_cast<ptrdiff_t>(size_at_prune_), ids_.end());
    index_ = nullptr;
    size_at_prune_ = ids_.size();
    pruned_at_ = now;
  }

 private:
  using Index = std::unordered_set<uint64_t>;

  // A relayed copy of a stimulus arrives soon after the original.
  static constexpr size_t kKept = 256;
  static constexpr Millis kKeptFor = std::chrono::seconds(10);
  // Most events are added and never looked for, so only a flood of them is worth an index.
  static constexpr size_t kMaxScanned = 4 * kKept;

  std::vector<uint64_t> ids_;
  std::unique_ptr<Index> index_;
  // ids_.size() at the last pruning, and the time of that.
  size_t size_at_prune_ = 0;
  Time pruned_at_;
};

}  // namespace umwelt
