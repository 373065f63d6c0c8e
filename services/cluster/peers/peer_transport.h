// How a node and the others reach each other.
#pragma once

#include <vector>

#include <absl/status/statusor.h>

#include "services/cluster/peers/node_id.h"
#include "umwelt/v1/cluster.pb.h"

namespace umwelt {

// Two nodes are linked or they are not. While they are, messages arrive once and in order. Any loss
// ends the link, which both of them learn. Safe to call from any thread. This one is a lone node's.
class PeerTransport {
 public:
  virtual ~PeerTransport() = default;

  // Never blocks. With no link, the message is dropped.
  virtual void Send(NodeId /*to*/, v1::PeerMessage&& /*message*/) {}

  // Blocks. After an error the errand may or may not have been run.
  virtual absl::StatusOr<v1::AdminCallResult> Call(NodeId /*to*/,
                                                   const v1::AdminCall& /*admin_call*/) {
    return absl::UnavailableError("there is no other node");
  }

  // Linked or not.
  virtual std::vector<NodeId> Others() const { return {}; }
};

// The calls about one node come one at a time, and must not block. Errands come apart from them.
class PeerListener {
 public:
  virtual ~PeerListener() = default;

  virtual void Linked(NodeId node) = 0;
  virtual void Receive(NodeId from, v1::PeerMessage message) = 0;
  virtual void Unlinked(NodeId node) = 0;

  virtual v1::AdminCallResult Serve(const v1::AdminCall& admin_call) = 0;
};

}  // namespace umwelt
