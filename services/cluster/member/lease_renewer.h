// Keeps a node's lease.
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
  LeaseRenewer(const std::string& url, std::shared_ptr<History> history, Node& node, Meter& meter)
      : membership_store_(url, std::move(history)), node_(node), meter_(meter) {}

  // Renews the lease, lets the shards that are still this node's go on, and evicts nodes whose
  // leases have run out. Returns whether who is to run what may have changed. It blocks.
  bool Renew(const std::function<NodeReport()>& report);
  void PeerRenewed();

 private:
  void Confirm(const std::vector<ShardTable::Load>& loads, const OwnedShards& owned, Expiry expiry,
               const char* cause_of_loss);
  void Falter(const absl::Status& cause);
  void NoteLapse(bool lapsed);
  bool Evict();

  MembershipStore membership_store_;
  Node& node_;
  Meter& meter_;

  // Held throughout a beat.
  std::mutex beat_mutex_;
  bool failing_ = false;
  bool lapsed_ = false;

  std::mutex mutex_;
  RenewalHistory renewals_;
};

}  // namespace umwelt::cluster
