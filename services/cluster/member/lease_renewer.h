// Renews a node's lease in the database, and ends those of nodes that have stopped renewing.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <utility>

#include "services/cluster/member/membership_store.h"
#include "services/cluster/member/renewal_history.h"
#include "services/cluster/node.h"

namespace umwelt::cluster {

// It has a connection of its own, and waits for no shard and no write, so that a busy node is not
// taken for a dead one. Safe to call from any thread.
class LeaseRenewer {
 public:
  // The lease counts from `joined`.
  LeaseRenewer(std::unique_ptr<MembershipStore> store, Instant joined, Node& node, Meter& meter);

  // Renews the lease, extends the gates of the shards that this node still owns, and evicts nodes
  // whose leases have expired. Returns whether the placement may have changed. It blocks.
  bool Renew(const std::function<NodeReport()>& report);
  void PeerRenewed();
  // Whether other nodes reach the database, and this one does not.
  bool IsBehind() const;

 private:
  void NoteFailure(const absl::Status& cause);
  void NoteLapse(bool lapsed);
  bool Evict(const Eviction& eviction);

  const std::unique_ptr<MembershipStore> store_;
  Node& node_;
  Meter& meter_;

  // Held throughout Renew.
  BlockingMutex renew_mutex_;
  // When the last renewal was sent. The lease counts from then, so that it ends here first.
  Instant renewed_at_;
  bool failing_ = false;
  bool lapsed_ = false;

  mutable std::mutex mutex_;
  RenewalHistory renewals_;
};

}  // namespace umwelt::cluster
