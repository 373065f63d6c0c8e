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

  using Content = std::variant<EventPtr, Sensation>;

  // When a sense is full, the entry that would expire first makes room: so the recent and the often
  // consulted stay.
  void Enter(const v1::Sense& sense, uint64_t stimulus, Content content, Time now);
  void Forget(uint64_t stimulus);
  void Clear() { entries_.clear(); }

  // What has not expired, oldest first. A null `sense` is all of them.
  std::vector<Content> Held(const v1::Sense* sense, Time now) const;
  // The same, on purpose.
  std::vector<Content> Consult(const v1::Sense* sense, Time now);

 private:
  struct Entry {
    const v1::Sense* sense;
    uint64_t stimulus;
    Content content;
    Time expires;
    uint64_t order;
    int consultations = 0;
  };

  std::vector<Entry> entries_;
  uint64_t entered_ = 0;
};

}  // namespace umwelt
