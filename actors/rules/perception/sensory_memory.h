// What each sense has lately received, apart from any brain's memory.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "actors/rules/perception/scene.h"

namespace umwelt {

class SensoryMemory {
 public:
  // For each sense.
  static constexpr size_t kCapacity = 32;
  // Each time an entry is consulted it lasts one more of its sense's spans, up to this many.
  static constexpr int kMaxConsultations = 3;

  using Content = std::variant<EventPtr, SensationPtr>;

  // When a sense is full, the entry that would expire first makes room: so the recent and the often
  // consulted stay.
  void Enter(const v1::Sense& sense, uint64_t stimulus, Content content, Time now);
  void Forget(uint64_t stimulus);
  void Clear() { rings_.clear(); }
  // Lets go of what has expired, which changes nothing that can be asked.
  void Prune(Time now);

  // What has not expired, oldest first. A null `sense` is all of them.
  std::vector<Content> Held(const v1::Sense* sense, Time now) const;
  // The same, on purpose.
  std::vector<Content> Consult(const v1::Sense* sense, Time now);

 private:
  struct Entry {
    uint64_t stimulus;
    Content content;
    Time expires;
    uint64_t order;
    int consultations = 0;
  };

  // One sense's entries, in order of expiry from `weakest` on and round. So in a crowd, where each
  // event pushes out the oldest, nothing is searched or moved.
  struct Ring {
    const v1::Sense* sense;
    std::vector<Entry> entries;
    size_t weakest = 0;

    const Entry& strongest() const { return entries[(weakest > 0 ? weakest : entries.size()) - 1]; }
    // Each puts the weakest first. Sort is for after an expiry has changed.
    void Rotate();
    void Sort();
  };

  std::vector<Ring> rings_;
  uint64_t entered_ = 0;
};

}  // namespace umwelt
