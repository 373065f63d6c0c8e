// A node's standing in its cluster.
#pragma once

#include <functional>

#include <absl/status/status.h>

#include "umwelt/v1/admin.pb.h"

namespace umwelt {

// Safe to call from any thread. This one is a lone node's.
class Membership {
 public:
  virtual ~Membership() = default;

  // Why players should go to another node, or OK.
  virtual absl::Status Readiness() const { return absl::OkStatus(); }

  // These block. `status` comes with what this node knows of itself.
  virtual void Describe(v1::StatusResponse& /*status*/) {}
  virtual absl::Status Drain(const v1::DrainRequest& /*request*/) { return Alone(); }
  virtual absl::Status Move(const v1::MoveRequest& /*request*/) { return Alone(); }
  // Runs `work` while no other node reloads or joins.
  virtual absl::Status Exclusively(const std::function<absl::Status()>& work) { return work(); }
  // Has the node load the shards that are its own. Returns false if that is simply all of them,
  // which it leaves to the caller.
  virtual bool TakeUpShards() { return false; }

 private:
  static absl::Status Alone() {
    return absl::FailedPreconditionError(
        "a lone node has nowhere to move its shards; a cluster needs --store postgresql://..");
  }
};

}  // namespace umwelt
