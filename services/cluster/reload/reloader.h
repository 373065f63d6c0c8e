// Puts a new revision of the world in the place of the old, on every node, while players stay.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <set>

#include "services/cluster/peers/admin_calls.h"
#include "services/cluster/peers/cluster_control.h"
#include "services/cluster/shards/shard_table.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt {

// Every node saves and unloads its shards, one transaction publishes the revision, and every node
// loads its shards under it. Sessions follow their characters, as they do when a shard moves.
//
// Only the transaction matters for safety: it ends every lease, and no node can load a shard until
// it has adopted what was published. The rest before it is what saves the soft state. A node that
// is not told to go on does so by itself. Safe to call from any thread. Its calls block.
class Reloader {
 public:
  // For each of the two steps of unloading the shards.
  static constexpr Millis kUnloadTimeout = std::chrono::seconds(6);
  // How long a node rests for one that has died or frozen while it reloads.
  static constexpr Millis kRestTerm = std::chrono::seconds(3);

  // `take_up` has the node load the shards that are its own.
  Reloader(ShardTable& shards, Writer& writer, AdminCalls& admin_calls, Membership& membership,
           Meter& meter, std::function<void()> take_up);
  ~Reloader() { NoteFiles(false); }

  // `content` has been checked. After an error the world goes on as it was.
  absl::StatusOr<v1::ReloadResponse> Reload(v1::World content, bool dry_run);
  // Adopts the store's newest revision.
  absl::Status CatchUp();

  // Whether this node's own files are not what it runs, for the gauge.
  void NoteFiles(bool differ);
  bool files_differ() const { return files_differ_; }

 private:
  absl::Status Obey(const v1::ReloadOrder& order);
  absl::Status ReloadAlone(v1::World content, bool dry_run, v1::ReloadResponse& response);
  absl::StatusOr<std::set<NodeId>> CallTheRoll(v1::ReloadResponse& response);
  absl::Status Replace(const v1::World& content, const std::set<NodeId>& others,
                       v1::ReloadResponse& response);

  ShardTable& shards_;
  Writer& writer_;
  AdminCalls& admin_calls_;
  Membership& membership_;
  Meter& meter_;
  const std::function<void()> take_up_;

  // Held throughout a reload.
  std::mutex mutex_;
  std::atomic<bool> files_differ_ = false;
};

void LogPublication(const Revision& revision);

}  // namespace umwelt
