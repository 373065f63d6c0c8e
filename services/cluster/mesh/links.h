// The streams that are open to other nodes, whichever end called.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "actors/platform/threads.h"
#include "services/cluster/mesh/contact.h"
#include "services/cluster/mesh/peer_network.h"
#include "services/cluster/mesh/send_queue.h"
#include "services/cluster/peers/peer_transport.h"

namespace umwelt::peer {

struct LinkedNode : Contact {
  // For admin calls. It is new for each link, so it is never still backing off from the last break.
  std::shared_ptr<PeerChannel> channel;
};

// Safe to call from any thread.
class Links {
 public:
  explicit Links(Meter& meter) : meter_(meter) {}

  // Runs a stream, after the greetings, until it ends. It replaces any other stream to that node.
  void RunLink(const LinkedNode& contact, const PeerStream& stream, PeerListener& listener);

  void Send(NodeId to, v1::PeerMessage message);
  std::vector<LinkedNode> Linked() const;
  // Breaks all links, and accepts no more.
  void Close();

 private:
  struct Link {
    LinkedNode contact;
    std::shared_ptr<SendQueue> queue;
  };

  bool Add(const Link& link);

  Meter& meter_;
  mutable std::mutex mutex_;
  CondVar ended_;
  std::map<NodeId, Link> links_;
  bool closed_ = false;
};

}  // namespace umwelt::peer
