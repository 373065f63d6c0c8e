// How a node and the others reach each other.
#pragma once

#include <vector>

#include <absl/status/statusor.h>

#include "services/cluster/peers/node_id.h"
#include "umwelt/v1/cluster.pb.h"

namespace umwelt {

// While two nodes are linked, messages arrive once and in order. Any loss ends the link, and both
// nodes are told. The default implementation is for a lone node. Safe to call from any thread.
class PeerTransport {
 public:
  virtual ~PeerTransport() = default;

  // Never blocks. With no link, the message is dropped.
  virtual void Send(NodeId /*to*/, v1::PeerMessage&& /*message*/) {}

  // Blocks. After an error the call may or may not have been run.
  virtual absl::StatusOr<v1::AdminCallResult> Call(NodeId /*to*/,
                                                   const v1::AdminCall& /*admin_call*/) {
    return absl::UnavailableError("there is no other node");
  }

  // Linked or not.
  virtual std::vector<NodeId> Others() const { return {}; }
};

// The calls about one node come one at a time, and must not block. Serve is exempt from both rules.
class PeerListener {
 public:
  virtual ~PeerListener() = default;

  virtual void Linked(NodeId node) = 0;
  virtual void Receive(NodeId from, v1::PeerMessage message) = 0;
  virtual void Unlinked(NodeId node) = 0;

  virtual v1::AdminCallResult Serve(const v1::AdminCall& admin_call) = 0;
};

}  // namespace umwelt
