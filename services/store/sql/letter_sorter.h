// Finds where letters should go, and sends back those that can go nowhere. For both databases.
#pragma once

#include <optional>
#include <vector>

#include "actors/rules/core/hosting.h"
#include "actors/rules/core/limits.h"
#include "services/store/core/store.h"
#include "services/store/sql/letters.h"

namespace umwelt::sql {

// It has no fencing token, so it may act at any moment, and late. It therefore changes a letter
// only if no Place has collected it since before the recipient was looked at.
template <typename Connection>
class LetterSorter {
 public:
  // In a transaction that cannot write, it only notes whether it would.
  LetterSorter(Connection& db, const World& world, Time now, bool may_write)
      : db_(db), world_(world), now_(now), may_write_(may_write) {}

  // Only tells where the recipient is.
  void Locate(const v1::Address& recipient) {
    v1::Address known = recipient;
    if (!known.player().empty())
      known.set_id(db_.Number("SELECT id FROM characters WHERE name_key = $1", known.player()));
    const Whereabouts where = WhereIs(known);
    if (where.state == State::kPresent) sorted_.mailboxes.push_back({known, where.place});
    if (where.state == State::kGone) Sort(EntityId{known.id()});
  }

  void Sort(EntityId recipient) {
    const std::vector<Queued> first = Read(recipient, kLettersAtOnce, 0);
    if (first.empty()) return;
    v1::Address address = first.front().letter.to();
    address.set_id(Raw(recipient));
    const Whereabouts where = WhereIs(address);
    if (where.state == State::kGone) return Return(first, v1::Letter::CAUSE_GONE);
    if (where.state == State::kPresent) sorted_.mailboxes.push_back({address, where.place});

    std::vector<Queued> excess;
    if (std::ssize(first) == kLettersAtOnce) {
      excess = Read(recipient, kMaxLettersWaiting,
                    where.state == State::kParked ? kMaxLettersForParked : kMaxLettersWaiting);
    }
    const bool more = std::ssize(excess) == kMaxLettersWaiting;
    // Only a Place that has the recipient may know whether it has handled one that it collected.
    std::erase_if(
        excess, [](const Queued& each) { return each.collected != 0 || !CanGoBack(each.letter); });
    Return(excess, v1::Letter::CAUSE_FULL);
    if (where.state != State::kPresent && (!more || excess.empty()))
      Postpone(recipient, where.state);
  }

  bool must_write() const { return must_write_; }
  SortedLetters Take() { return std::move(sorted_); }

 private:
  // What is away is in a letter, in a service, or held by a parked character.
  enum class State { kPresent, kParked, kAway, kGone };
  static constexpr Millis kAwayRetry = std::chrono::seconds(10);

  struct Whereabouts {
    State state = State::kGone;
    EntityId place = EntityId::kNone;
  };

  struct Queued {
    int64_t number = 0;
    int64_t collected = 0;
    v1::Letter letter;
  };

  std::vector<Queued> Read(EntityId recipient, int64_t most, int64_t skipped) {
    std::vector<Queued> letters;
    for (auto cursor = db_.Query("SELECT number, collected, body FROM letters WHERE recipient = $1 "
                                 "ORDER BY number LIMIT $2 OFFSET $3",
                                 recipient, most, skipped);
         cursor.Next();) {
      v1::EntityState body;
      body.ParseFromString(std::string(cursor.Bytes(2)));
      letters.push_back({cursor.Get(0), cursor.Get(1), body.letter()});
    }
    return letters;
  }

  Whereabouts WhereIs(const v1::Address& address) {
    const EntityId id{address.id()};
    if (!address.service().empty()) {
      if (world_.FindKind(KindOfService(address.service())) == nullptr) return {};
      return {State::kPresent, HostPlaceOf(address)};
    }
    if (IsPlace(id)) {
      const v1::Place* place = world_.FindPlace(id);
      if (place == nullptr || (world_.IsTemplate(*place) && !FindRow(db_, id))) return {};
      return {State::kPresent, id};
    }
    std::optional<v1::Row> row = FindRow(db_, id);
    if (!row) return {};
    if (row->presence() == v1::PRESENCE_PARKED)
      return {IsPlace(EntityId{row->parent()}) ? State::kParked : State::kAway};
    for (int depth = 0; row && depth <= kMaxContainmentDepth; ++depth) {
      const EntityId parent{row->parent()};
      if (!row->state().service().empty()) break;
      if (IsPlace(parent)) return {State::kPresent, parent};
      row = FindRow(db_, parent);
    }
    return {State::kAway};
  }

  void Return(const std::vector<Queued>& letters, v1::Letter::Cause cause) {
    must_write_ |= !letters.empty();
    if (!may_write_) return;
    for (const auto& [number, collected, letter] : letters) {
      if (db_.Run("DELETE FROM letters WHERE number = $1 AND collected = $2", number, collected) ==
          0)
        continue;
      ++sorted_.undeliverable;
      if (CanGoBack(letter)) {
        QueueLetter(db_, Returned(letter, cause));
        sorted_.senders.push_back(letter.from());
      } else {
        // They go the way that they would have gone with either owner.
        for (const v1::Row& thing : ThingsIn(db_, letter)) DeleteRow(db_, EntityId{thing.id()});
      }
    }
  }

  void Postpone(EntityId recipient, State state) {
    must_write_ = true;
    if (!may_write_) return;
    // The lock puts this in order with the claim that makes them due again.
    if (state == State::kParked &&
        db_.Run("UPDATE entities SET kind = kind WHERE id = $1 AND presence = $2", recipient,
                v1::PRESENCE_PARKED) == 0) {
      return;
    }
    db_.Run("UPDATE letters SET due_ms = $2 WHERE recipient = $1 AND due_ms < $2", recipient,
            state == State::kParked ? kNeverDue : MillisOf(now_ + kAwayRetry));
  }

  Connection& db_;
  const World& world_;
  const Time now_;
  const bool may_write_;
  bool must_write_ = false;
  SortedLetters sorted_;
};

}  // namespace umwelt::sql
