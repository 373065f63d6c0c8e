// The actions of a Place that some listener has yet to be given.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "actors/rules/stimuli/burst.h"

namespace umwelt {

// Bursts are numbered from 0, and each listener keeps the number of its next one. So an action
// costs the Place the same, however many listen.
class BurstLog {
 public:
  static constexpr size_t kMaxBurstStimuli = 1024;

  explicit BurstLog(const World& world) : world_(world) {}

  // Adds to the open burst.
  void Add(Emission emission);
  // Ends the open burst, if it has anything.
  void Close();

  // The numbers of the oldest burst that is kept, and of the open one.
  uint64_t begin() const { return begin_; }
  uint64_t end() const { return begin_ + closed_.size(); }
  // The number after that of the last burst with something that is not only seen or felt.
  uint64_t audible_end() const { return audible_end_; }
  // The closed bursts from a number on, as far as they are kept.
  std::span<const std::shared_ptr<const Burst>> Since(uint64_t number) const;
  void DropBefore(uint64_t number);
  void Clear();

 private:
  const World& world_;
  std::vector<Emission> open_;
  std::vector<std::shared_ptr<const Burst>> closed_;
  uint64_t begin_ = 0;
  uint64_t audible_end_ = 0;
};

}  // namespace umwelt
