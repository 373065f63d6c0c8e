#include "services/cluster/member/lease_renewer.h"

#include <utility>

#include "services/logging/log.h"

namespace umwelt::cluster {

bool LeaseRenewer::Renew(const std::function<NodeReport()>& report) {
  const std::scoped_lock renewing(renew_mutex_);
  // Listed first, since the answer cannot cover a shard that is loaded after it.
  const auto instances = node_.shards().Instances();
  const auto sent = std::chrono::steady_clock::now();
  const uint32_t revision = node_.revision();
  const absl::StatusOr<OwnedShards> owned = store_.Renew(report(), revision);
  NoteLapse(node_.lease().lapsed());
  if (!owned.ok()) {
    NoteFailure(owned.status());
    return false;
  }
  std::unique_lock lock(mutex_);
  const SteadyTime deadline = renewals_.Renewed(sent);
  const bool may_evict = renewals_.MayEvict();
  lock.unlock();

  const bool outdated = owned->newest_revision != revision;
  for (const auto& [id, instance] : instances) {
    const auto epoch = owned->epochs.find(id);
    if (epoch != owned->epochs.end() && epoch->second == instance.fence.epoch) {
      instance.gate->Extend(deadline);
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
  return (may_evict && Evict()) || resumed || outdated;
}

void LeaseRenewer::PeerRenewed() {
  const std::scoped_lock lock(mutex_);
  renewals_.PeerRenewed(std::chrono::steady_clock::now());
}

void LeaseRenewer::NoteFailure(const absl::Status& cause) {
  if (!std::exchange(failing_, true)) {
    log::Warning("lease not renewed", {{"cause", std::string(cause.message())}});
  }
  std::unique_lock lock(mutex_);
  renewals_.Failed();
  const bool cut_off = renewals_.IsCutOff();
  lock.unlock();
  if (cut_off) node_.sessions().CloseAll("This node is cut off from the database. Try another.");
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

bool LeaseRenewer::Evict() {
  const auto names = store_.Evict();
  if (!names.ok()) return false;
  for (const std::string& name : *names) log::Warning("node evicted", {{"node", name}});
  meter_.Count(Counter::kNodesEvicted, names->size());
  return !names->empty();
}

}  // namespace umwelt::cluster
