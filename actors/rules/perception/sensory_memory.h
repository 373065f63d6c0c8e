// What each sense has lately received, apart from any brain's memory.
#pragma once

#include <cstdint>
#include <utility>
#include <variant>
#include <vector>

#include "actors/rules/core/prefetch.h"
#include "actors/rules/perception/scene.h"

namespace umwelt {

class SensoryMemory {
 public:
  // For each sense.
  static constexpr size_t kCapacity = 32;
  // Each time an entry is consulted it lasts one more of its sense's spans, up to this many.
  static constexpr int kMaxConsultations = 3;

  using Content = std::variant<EventPtr, SensationPtr>;

  // When a sense is full, the entry that would expire first is evicted, so recent and often
  // consulted entries stay.
  void Add(const v1::Sense& sense, uint64_t stimulus, Content content, Time now);
  void Forget(uint64_t stimulus);
  // Forgets the sensations that came from a thing, even those that have since ended or changed.
  void ForgetSource(Handle source);
  void Clear() { rings_.clear(); }
  // Frees expired entries. This changes no result.
  void Prune(Time now);
  void FetchAhead() const { Prefetch(rings_); }

  // What has not expired, oldest first. A null `sense` is all of them.
  std::vector<Content> Held(const v1::Sense* sense, Time now) const;
  // Every event that has not been pruned, oldest first, with the sense that has it.
  std::vector<std::pair<const v1::Sense*, EventPtr>> Events() const;
  // Like Held, but also extends the entries' lives.
  std::vector<Content> Consult(const v1::Sense* sense, Time now);

 private:
  struct Entry {
    uint64_t stimulus;
    Content content;
    Time expires;
    uint64_t order;
    int consultations = 0;
  };

  // One sense's entries: a ring buffer in order of expiry, starting at `head`. So in a crowd, where
  // each event evicts the oldest, nothing is searched or moved.
  struct Ring {
    const v1::Sense* sense;
    std::vector<Entry> entries;
    size_t head = 0;

    const Entry& tail() const { return entries[(head > 0 ? head : entries.size()) - 1]; }
    // Each of these leaves `head` at zero, if it changes anything. Sort follows a change of expiry.
    void Rotate();
    void Erase(uint64_t stimulus);
    void Sort();
  };

  std::vector<Ring> rings_;
  uint64_t entered_ = 0;
  // No entry expires before this.
  Time first_expiry_ = Time::max();
};

}  // namespace umwelt
