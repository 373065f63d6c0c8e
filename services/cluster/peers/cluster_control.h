// What a Node asks of the cluster that it belongs to.
#pragma once

#include <functional>

#include <absl/status/status.h>

#include "umwelt/v1/admin.pb.h"

namespace umwelt {

// The default implementation is for a lone node. Safe to call from any thread.
class ClusterControl {
 public:
  virtual ~ClusterControl() = default;

  // Why players should go to another node, or OK.
  virtual absl::Status Readiness() const { return absl::OkStatus(); }

  // These block. Describe adds the other nodes to this node's own `status`.
  virtual void Describe(v1::StatusResponse& /*status*/) {}
  virtual absl::Status Drain(const v1::DrainRequest& /*request*/) { return Alone(); }
  virtual absl::Status Move(const v1::MoveRequest& /*request*/) { return Alone(); }
  // Runs `work` while no other node reloads or joins.
  virtual absl::Status Exclusively(const std::function<absl::Status()>& work) { return work(); }
  // Loads the shards that this node owns. A lone node returns false, and the caller loads them all.
  virtual bool LoadOwnShards() { return false; }

 private:
  static absl::Status Alone() {
    return absl::FailedPreconditionError(
        "a lone node has nowhere to move its shards; a cluster needs --store postgresql://..");
  }
};

}  // namespace umwelt
