// What a node knows to have been committed, by which it notices a store that has gone back.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string_view>

#include <absl/status/status.h>

#include "actors/rules/core/ids.h"

namespace umwelt {

// A failover to a standby that lags, or an older copy that is put back, leaves a node with more in
// its memory than the store has. Epochs do not show that, as they are the same in both. So each
// writer numbers its commits in the store, and goes on only if the last is still there. Nobody else
// raises that number, so others' later commits cannot hide a loss.
//
// Safe to call from any thread.
class History {
 public:
  // The number of each writer's last commit, by its id.
  using Commits = std::map<int64_t, int64_t>;

  struct Known {
    Commits own;
    // Of other nodes. This node may hold sessions or a revision that it has only read of.
    Commits others;
    // Stands for the last time that any node found the store gone back. None until it is read.
    std::optional<int64_t> recovery;
  };

  // The highest that entity ids may have been made from.
  struct Issued {
    std::map<ShardId, uint32_t> epochs;
    int64_t last_account = 0;
  };

  // At random, and never negative.
  static int64_t NewWriterId();

  // OK until the store is found to have gone back. It is then of no more use to this node's memory.
  absl::Status loss() const;
  // Records that, and throws it as sql::Error.
  [[noreturn]] void Lose(std::string_view store, std::string_view how);
  // The same for a store whose place a copy with all of its commits has taken. That must be opened
  // and loaded too, but nothing that was acknowledged is lost.
  [[noreturn]] void Supersede(std::string_view store);
  bool superseded() const;

  Known known() const;
  void NoteCommit(int64_t writer, int64_t number);
  void NoteOthers(Commits commits);
  void NoteRecovery(int64_t recovery);

  Issued issued() const;
  void NoteEpoch(FencingToken fence);
  void NoteAccount(int64_t number);

 private:
  mutable std::mutex mutex_;
  absl::Status loss_;
  bool superseded_ = false;
  Known known_;
  Issued issued_;
};

}  // namespace umwelt
