#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "actors/rules/core/ids.h"

namespace umwelt {

// All of one Place's timers, so that it needs a single alarm. A key has at most one timer, and an
// entity's timers end when it leaves, so their number follows what is in the Place.
class Timers {
 public:
  enum class Purpose {
    kExpiry,
    kSpeech,
    kStride,
    kEndOfWalk,
    kParking,
    kScriptStart,
    kScriptTimer,
    kLastingSignal,
    kReservation,
    kRespawn,
  };

  struct Key {
    // kNone for the Place.
    Handle owner;
    Purpose purpose;
    // Tells apart several with one purpose.
    uint64_t which = 0;

    auto operator<=>(const Key&) const = default;
  };

  // In place of any with that key.
  void Set(const Key& key, Time when, std::function<void()> action);
  // This one cannot be cancelled, so it is for a short wait, or one that a Place has only one of.
  void At(Time when, std::function<void()> action);

  void Cancel(const Key& key);
  void CancelAll(Handle owner);

  size_t size() const { return queue_.size(); }
  std::optional<Time> Next() const;

  // Of the first, in order of time and then of setting. Nothing if it has no key.
  std::optional<Key> NextKey() const { return queue_.begin()->second.key; }
  void RunNext();

 private:
  struct Timer {
    std::optional<Key> key;
    std::function<void()> action;
  };
  using Queue = std::multimap<Time, Timer>;

  Queue queue_;
  std::map<Key, Queue::iterator> by_key_;
};

}  // namespace umwelt
