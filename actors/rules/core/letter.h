// Durable messages. In the code they are letters, since so much else is a message.
#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// The most that a Place takes from one recipient's queue at a time.
inline constexpr int64_t kLettersAtOnce = 128;
// The most that wait for a parked character, and for anything else. Later ones go back.
inline constexpr int64_t kMaxLettersForParked = 1000;
inline constexpr int64_t kMaxLettersWaiting = 10'000;

inline v1::Address AddressOf(EntityId id) {
  v1::Address address;
  address.set_id(Raw(id));
  return address;
}

// The store gives a letter as a row: its number in the queue is the id, and its recipient is the
// parent. Unlike an entity's, it has no shard.
inline bool IsLetter(const v1::Row& row) { return row.shard() == 0; }

// An operator's has no sender, and none goes back twice.
inline bool CanGoBack(const v1::Letter& letter) {
  return letter.has_from() && letter.returned() == v1::Letter::CAUSE_UNSPECIFIED;
}

inline v1::Letter Returned(v1::Letter letter, v1::Letter::Cause cause, std::string refusal = "") {
  letter.mutable_from()->Swap(letter.mutable_to());
  letter.set_returned(cause);
  letter.set_refusal(std::move(refusal));
  return letter;
}

}  // namespace umwelt
