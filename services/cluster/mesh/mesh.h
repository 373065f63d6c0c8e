// The PeerTransport of a node in a cluster.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "services/cluster/mesh/links.h"
#include "services/cluster/mesh/peer_network.h"
#include "services/system/ticker.h"

namespace umwelt::peer {

// Keeps one stream open to every other node. Of each two, the one that joined later calls. Safe to
// call from any thread.
class Mesh final : public PeerTransport, private PeerServer {
 public:
  // Until Serve, it answers only greetings.
  Mesh(std::unique_ptr<PeerNetwork> network, Meter& meter);
  ~Mesh() override { Close(); }

  // Its id is kNone before Serve.
  Contact self() const;
  // Asks a node whether it would let this one in. UNAVAILABLE if it does not answer.
  absl::Status Greet(const Contact& other);
  void Serve(NodeId self, PeerListener& listener);
  // Sets the list of other nodes. A link to a node that is no longer listed lasts until it breaks.
  void SetPeers(const std::vector<Contact>& others);
  // The listener is not called after this returns. Must not run concurrently with SetPeers.
  void Close();

  // PeerTransport
  void Send(NodeId to, v1::PeerMessage&& message) override { links_.Send(to, std::move(message)); }
  absl::StatusOr<v1::AdminCallResult> Call(NodeId to, const v1::AdminCall& admin_call) override;
  std::vector<NodeId> Others() const override;

 private:
  // Keeps calling one node that joined earlier.
  struct Dialer {
    Contact contact;
    std::shared_ptr<PeerChannel> channel;
    // Under the mesh's lock.
    bool wanted = true;
    bool busy = false;
    // The errors since the last link, so that each is logged once.
    std::set<std::string> failures;
    Ticker ticker;
  };

  // PeerServer
  absl::StatusOr<v1::PeerGreeting> OnGreet(const v1::PeerGreeting& greeting) override;
  absl::Status OnConverse(const PeerStream& stream) override;
  absl::StatusOr<v1::AdminCallResult> OnRun(const v1::AdminCall& admin_call) override;

  v1::PeerGreeting Greeting() const;
  void Redial(Dialer& dialer);
  // Returns OK once a link has been made and has ended.
  absl::Status Dial(const Dialer& dialer);
  void RunLink(const Contact& other, const PeerStream& stream);
  bool AwaitListed(const Contact& caller);
  std::string NameOf(NodeId node) const;
  absl::Status Unreachable(const std::string& name) const;
  absl::Status Refuse(absl::Status status);

  const std::unique_ptr<PeerNetwork> network_;
  Meter& meter_;
  Links links_;
  std::atomic<PeerListener*> listener_ = nullptr;

  mutable std::mutex mutex_;
  Contact self_;
  std::vector<Contact> others_;
  bool closed_ = false;
  CondVar peers_changed_;
  std::map<NodeId, std::unique_ptr<Dialer>> dialers_;
};

}  // namespace umwelt::peer
