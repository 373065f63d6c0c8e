#include "services/cluster/member/lease_renewer.h"

#include <utility>

#include "services/logging/log.h"

namespace umwelt::cluster {

LeaseRenewer::LeaseRenewer(std::unique_ptr<MembershipStore> store, Instant joined, Node& node,
                           Meter& meter)
    : store_(std::move(store)), node_(node), meter_(meter), renewed_at_(joined) {
  node_.lease().Renew(joined + kLease);
}

bool LeaseRenewer::Renew(const std::function<NodeReport()>& report) {
  const std::scoped_lock renewing(renew_mutex_);
  // Listed first, since the answer cannot cover a shard that is loaded after it.
  const auto instances = node_.shards().Instances();
  const auto sent = SteadyClock::now();
  const uint32_t revision = node_.revision();
  const absl::StatusOr<Renewal> owned = store_->Renew(report(), revision);
  NoteLapse(node_.lease().lapsed());
  if (!owned.ok()) {
    NoteFailure(owned.status());
    return false;
  }
  const std::set<NodeId> linked = node_.peers().linked();
  std::unique_lock lock(mutex_);
  renewals_.Renewed(sent, SteadyClock::now(), owned->counts);
  const std::vector<Eviction> overdue = renewals_.Overdue(linked);
  lock.unlock();
  renewed_at_ = sent;
  const Instant deadline = sent + kLease;

  const bool outdated = owned->newest_revision != revision;
  for (const auto& [id, instance] : instances) {
    const auto epoch = owned->epochs.find(id);
    if (epoch != owned->epochs.end() && epoch->second == instance.fence.epoch) {
      instance.gate->SetDeadline(deadline);
    } else {
      node_.shards().Discard(instance.fence, outdated ? "the world was reloaded without this node"
                                                      : "another node has taken it over");
    }
  }
  // Messages were dropped during a lapse. The announcement has their senders resend their state.
  if (node_.lease().Renew(deadline)) node_.peers().AnnounceAll();
  failing_ = false;
  const bool resumed = lapsed_;
  NoteLapse(false);
  if (resumed) node_.CheckAccounts();
  v1::PeerMessage renewed;
  renewed.set_renewed(true);
  node_.peers().Broadcast(renewed);
  bool evicted = false;
  for (const Eviction& eviction : overdue) evicted |= Evict(eviction);
  return evicted || resumed || outdated;
}

void LeaseRenewer::PeerRenewed() {
  std::unique_lock lock(mutex_);
  renewals_.PeerRenewed(SteadyClock::now());
  const bool cut_off = renewals_.behind() >= kLease;
  lock.unlock();
  if (cut_off) node_.sessions().CloseAll("This node is cut off from the database. Try another.");
}

bool LeaseRenewer::IsBehind() const {
  const std::scoped_lock lock(mutex_);
  return renewals_.behind() >= kBehindTimeout;
}

// The connection may have ended, so the others may take this node for dead.
void LeaseRenewer::NoteFailure(const absl::Status& cause) {
  if (!std::exchange(failing_, true)) {
    log::Warning("lease not renewed", {{"cause", std::string(cause.message())}});
  }
  const Instant deadline = renewed_at_ + kShortLease;
  node_.lease().Renew(deadline);
  for (const auto& [id, instance] : node_.shards().Instances())
    instance.gate->SetDeadline(deadline);
}

void LeaseRenewer::NoteLapse(bool lapsed) {
  if (std::exchange(lapsed_, lapsed) == lapsed) return;
  if (lapsed) {
    meter_.Count(Counter::kLeaseLapses, 1);
    log::Error("lease lapsed");
  } else {
    log::Info("lease renewed");
  }
}

bool LeaseRenewer::Evict(const Eviction& eviction) {
  const std::optional<std::string> name = store_->Evict(eviction).value_or(std::nullopt);
  if (!name) return false;
  log::Warning("node evicted",
               {{"node", *name},
                {"cause", eviction.only_if_disconnected ? "its connections have ended"
                                                        : "it has not renewed its lease"}});
  meter_.Count(Counter::kNodesEvicted, 1);
  return true;
}

}  // namespace umwelt::cluster
