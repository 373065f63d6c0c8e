// The sockets under the Mesh. See the service Peer in cluster.proto.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include <absl/status/statusor.h>

#include "actors/rules/core/ids.h"
#include "services/cluster/mesh/contact.h"
#include "umwelt/v1/cluster.pb.h"

namespace umwelt::peer {

// One end of a stream. One thread may read while another writes. Both block, and fail once the
// stream has ended, as it does when the other end stops answering pings.
struct PeerStream {
  std::function<bool(v1::PeerBatch&)> read;
  std::function<bool(const v1::PeerBatch&)> write;
  std::function<void()> cancel;
};

// Answers other nodes, each call on a thread of its own. The callers know the cluster's secret.
class PeerServer {
 public:
  virtual ~PeerServer() = default;
  virtual absl::StatusOr<v1::PeerGreeting> OnGreet(const v1::PeerGreeting& greeting) = 0;
  virtual absl::Status OnConverse(const PeerStream& stream) = 0;
  virtual absl::StatusOr<v1::AdminCallResult> OnRun(const v1::AdminCall& admin_call) = 0;
};

// Calls whichever node has one address. Safe to call from any thread. Its calls block.
class PeerChannel {
 public:
  virtual ~PeerChannel() = default;
  virtual bool AwaitConnected() = 0;
  virtual absl::Status Greet(const v1::PeerGreeting& greeting, Millis timeout) = 0;
  // Opens a stream, and lets `use` use it until it ends. Returns the other end's status.
  virtual absl::Status Converse(const std::function<void(const PeerStream&)>& use) = 0;
  virtual absl::StatusOr<v1::AdminCallResult> Run(const v1::AdminCall& admin_call,
                                                  Millis timeout) = 0;
};

// One node's port, and its way to the others'.
class PeerNetwork {
 public:
  virtual ~PeerNetwork() = default;
  // With no id.
  virtual Contact self() const = 0;
  virtual void Serve(PeerServer& server) = 0;
  // It has a connection of its own, which it opens on first use.
  virtual std::shared_ptr<PeerChannel> Connect(const std::string& address) = 0;
  // Ends the calls that are being answered. The server is not called after this returns.
  virtual void Close() = 0;
};

}  // namespace umwelt::peer
