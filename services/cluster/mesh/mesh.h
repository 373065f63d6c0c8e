// The PeerTransport, over gRPC.
#pragma once

#include <memory>
#include <vector>

#include "actors/meter.h"
#include "services/cluster/mesh/contact.h"
#include "services/cluster/mesh/options.h"
#include "services/cluster/peers/peer_transport.h"

namespace umwelt::peer {

// Keeps one stream open to every other node. Of each two, the one that joined later calls. Safe to
// call from any thread.
class Mesh : public PeerTransport {
 public:
  // Binds the port. Until Serve, it answers only greetings.
  static absl::StatusOr<std::unique_ptr<Mesh>> Open(Options options, Meter& meter);

  // Its id is kNone before Serve.
  virtual Contact self() const = 0;
  virtual Address bound() const = 0;

  // Asks a node whether it would let this one in. UNAVAILABLE if it does not answer.
  virtual absl::Status Greet(const Contact& other) = 0;

  virtual void Serve(NodeId self, PeerListener& listener) = 0;
  // Sets the list of other nodes. A link to a node that is no longer listed lasts until it breaks.
  virtual void SetPeers(const std::vector<Contact>& others) = 0;
  // The listener is not called after this returns. Must not run concurrently with SetPeers.
  virtual void Close() = 0;
};

}  // namespace umwelt::peer
