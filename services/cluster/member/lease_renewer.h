// Renews a node's lease in the database.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "services/cluster/member/membership_store.h"
#include "services/cluster/member/renewal_history.h"
#include "services/cluster/node.h"

namespace umwelt::cluster {

// It has a connection of its own, and waits for no shard and no write, so that a busy node is not
// taken for a dead one. Safe to call from any thread.
class LeaseRenewer {
 public:
  LeaseRenewer(const std::string& url, std::shared_ptr<CommitHistory> history, Node& node,
               Meter& meter)
      : store_(url, std::move(history)), node_(node), meter_(meter) {}

  // Renews the lease, extends the gates of the shards that this node still owns, and evicts nodes
  // whose leases have expired. Returns whether the placement may have changed. It blocks.
  bool Renew(const std::function<NodeReport()>& report);
  void PeerRenewed();

 private:
  void NoteFailure(const absl::Status& cause);
  void NoteLapse(bool lapsed);
  bool Evict();

  MembershipStore store_;
  Node& node_;
  Meter& meter_;

  // Held throughout Renew.
  std::mutex renew_mutex_;
  bool failing_ = false;
  bool lapsed_ = false;

  std::mutex mutex_;
  RenewalHistory renewals_;
};

}  // namespace umwelt::cluster
