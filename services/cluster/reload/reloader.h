// Replaces the world's revision on every node, while players stay connected.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <set>

#include "actors/platform/threads.h"
#include "services/cluster/peers/admin_calls.h"
#include "services/cluster/peers/cluster_control.h"
#include "services/cluster/shards/shard_loader.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt {

// Every node saves and unloads its shards, one transaction publishes the revision, and every node
// loads its shards under it. Sessions follow their characters, as they do when a shard moves.
//
// Only the transaction matters for safety: it ends every epoch, and no node can load a shard until
// it has switched to the published revision. Unloading first only saves the soft state. A node that
// is not told to resume does so after a timeout. Safe to call from any thread. Its calls block.
class Reloader {
 public:
  // For each of the two steps of unloading the shards.
  static constexpr Millis kUnloadTimeout = std::chrono::seconds(6);
  // How long a node stays suspended if the reloading node dies or freezes.
  static constexpr Millis kSuspensionTimeout{1200};

  // `load_shards` loads the shards that this node owns.
  Reloader(const ShardTable& shards, CurrentRevision& revision, ShardLoader& loader, Writer& writer,
           AdminCalls& admin_calls, ClusterControl& control, Meter& meter,
           std::function<void()> load_shards);
  ~Reloader() { NoteFiles(false); }

  // `content` has been checked. After an error the world goes on as it was.
  absl::StatusOr<v1::ReloadResponse> Reload(v1::World content, bool dry_run);
  // Switches to the store's newest revision.
  absl::Status CatchUp();

  // Records whether this node's files differ from the running revision, for the gauge.
  void NoteFiles(bool differ);
  bool files_differ() const { return files_differ_; }

 private:
  absl::Status HandleOrder(const v1::ReloadOrder& order);
  absl::Status ReloadExclusively(v1::World content, bool dry_run, v1::ReloadResponse& response);
  std::set<NodeId> PingOthers(v1::ReloadResponse& response);
  absl::Status Replace(const v1::World& content, const std::set<NodeId>& others,
                       v1::ReloadResponse& response);

  const ShardTable& shards_;
  CurrentRevision& revision_;
  ShardLoader& loader_;
  Writer& writer_;
  AdminCalls& admin_calls_;
  ClusterControl& control_;
  Meter& meter_;
  const std::function<void()> load_shards_;

  // Held throughout a reload.
  BlockingMutex mutex_;
  std::atomic<bool> files_differ_ = false;
};

void LogPublication(const Revision& revision);

}  // namespace umwelt
