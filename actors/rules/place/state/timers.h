#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "actors/rules/core/ids.h"

namespace umwelt {

// All of one Place's timers, so that it needs a single alarm. A key has at most one timer, and an
// entity's timers are cancelled when it leaves, so the Place's contents bound their number.
class Timers {
 public:
  enum class Purpose {
    kExpiry,
    kSpeech,
    kEndOfWalk,
    kParking,
    kScriptStart,
    kScriptTimer,
    kLastingSignal,
    kReservation,
    kRespawn,
    kChronicle,
    kStepOver,
    kUnattended,
    kGhost,
    kBorderNews,
  };

  struct Key {
    // kNone for the Place.
    Handle owner;
    Purpose purpose;
    // Distinguishes timers with the same owner and purpose.
    uint64_t which = 0;

    auto operator<=>(const Key&) const = default;
  };

  // Replaces any timer with that key.
  void Set(const Key& key, Time when, std::function<void()> action);
  // Cannot be cancelled, so use it only for a short wait, or for a timer that a Place has one of.
  void At(Time when, std::function<void()> action);

  void Cancel(const Key& key);
  void CancelAll(Handle owner);

  size_t size() const { return queue_.size(); }
  std::optional<Time> Next() const;

  // The key, if any, of the next timer. Timers that are due together run in the order of setting.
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
