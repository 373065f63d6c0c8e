// The commits that a node has seen, by which it detects a store that has been rolled back.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include <absl/status/status.h>

#include "actors/platform/platform.h"
#include "actors/rules/core/ids.h"
#include "services/store/core/sql_error.h"

namespace umwelt {

// A failover to a standby that lags, or a restore of an older copy, leaves a node with more in its
// memory than the store has. Epochs do not show that, as they are the same in both. So each writer
// numbers its commits in the store, and goes on only if its last is still there. No other writer
// raises that number, so others' later commits cannot hide a loss.
//
// Safe to call from any thread.
class CommitHistory {
 public:
  // The number of each writer's last commit, by the writer's id.
  using LastCommits = std::map<int64_t, int64_t>;

  // No writer has this id. Its number is that of the last time that a node found the store rolled
  // back.
  static constexpr int64_t kRecoveryWriter = -1;

  // What the store must still have.
  struct Expected {
    LastCommits own;
    // Includes other nodes' commits, since this node may depend on accounts or a revision that they
    // wrote.
    LastCommits others;
    // Identifies the last time that any node found the store rolled back. None until it is read.
    std::optional<int64_t> recovery;
  };

  // The highest numbers that entity ids may have been made from.
  struct IssuedIds {
    std::map<ShardId, uint32_t> epochs;
    int64_t last_account = 0;
  };

  // Random, and never negative.
  static int64_t NewWriterId() { return static_cast<int64_t>(ThisPlatform().Entropy() >> 1); }

  // OK until the store has been rolled back or replaced. The node must then load the world again.
  absl::Status status() const { return Read(status_); }
  // Whether a copy with every commit has taken the store's place, so that nothing is lost.
  bool replaced() const { return Read(replaced_); }
  Expected expected() const { return Read(expected_); }
  IssuedIds issued() const { return Read(issued_); }

  // Calls ThrowGoneBack unless a store that nodes share has all that was `expected` before `stored`
  // was read.
  void Check(const std::string& store, const Expected& expected, LastCommits stored) {
    const auto require = [&](const LastCommits& commits, const char* otherwise) {
      for (const auto& [writer, number] : commits) {
        if (stored[writer] < number) ThrowGoneBack(store, otherwise);
      }
    };
    require(expected.own, "it lacks commits that this node made");
    require(expected.others, "it lacks commits of another node");
    const int64_t recovery = stored[kRecoveryWriter];
    if (recovery != expected.recovery.value_or(recovery))
      ThrowGoneBack(store, "another node has found that it lacks commits");
    const std::scoped_lock lock(mutex_);
    if (!expected_.recovery) expected_.recovery = recovery;
  }

  // Both set the status, unless it is already an error, and throw it as sql::Error.
  [[noreturn]] void ThrowGoneBack(const std::string& store, const std::string& how) {
    Throw(store + " has gone back: " + how, /*replaced=*/false);
  }
  [[noreturn]] void ThrowReplaced(const std::string& store) {
    Throw(store + " has been replaced by a copy that has all of its commits", /*replaced=*/true);
  }

  void NoteCommit(int64_t writer, int64_t number) {
    const std::scoped_lock lock(mutex_);
    expected_.own[writer] = number;
  }
  void NoteOthersCommits(LastCommits commits) {
    const std::scoped_lock lock(mutex_);
    expected_.others = std::move(commits);
  }
  void NoteEpoch(FencingToken fence) {
    const std::scoped_lock lock(mutex_);
    issued_.epochs[fence.shard] = std::max(issued_.epochs[fence.shard], fence.epoch);
  }
  void NoteAccount(int64_t number) {
    const std::scoped_lock lock(mutex_);
    issued_.last_account = std::max(issued_.last_account, number);
  }

 private:
  template <typename Member>
  Member Read(const Member& member) const {
    const std::scoped_lock lock(mutex_);
    return member;
  }

  [[noreturn]] void Throw(const std::string& message, bool replaced) {
    const std::scoped_lock lock(mutex_);
    if (status_.ok()) replaced_ = replaced;
    status_.Update(absl::UnavailableError(message));
    throw sql::Error(status_);
  }

  mutable std::mutex mutex_;
  absl::Status status_;
  bool replaced_ = false;
  Expected expected_;
  IssuedIds issued_;
};

}  // namespace umwelt
