#include "services/cluster/member/lease_renewer.h"

#include <utility>

#include "services/logging/log.h"

namespace umwelt::cluster {

bool LeaseRenewer::Renew(const std::function<NodeReport()>& report) {
  const std::scoped_lock beat(beat_mutex_);
  // Listed first, since the answer can speak only of loads that were made before it.
  const std::vector<ShardTable::Load> loads = node_.shards().Loads();
  const auto sent = std::chrono::steady_clock::now();
  const uint32_t revision = node_.revision();
  const absl::StatusOr<OwnedShards> owned = membership_store_.Renew(report(), revision);
  NoteLapse(node_.shards().lapsed());
  if (!owned.ok()) {
    Falter(owned.status());
    return false;
  }
  std::unique_lock lock(mutex_);
  const Expiry expiry = renewals_.Renewed(sent);
  const bool may_evict = renewals_.MayEvict();
  lock.unlock();

  const bool outdated = owned->newest_revision != revision;
  Confirm(loads, *owned, expiry,
          outdated ? "the world was reloaded without this node" : "another node has taken it over");
  failing_ = false;
  const bool resumed = lapsed_;
  NoteLapse(false);
  if (resumed) node_.VetSessions();
  v1::PeerMessage renewed;
  renewed.set_renewed(true);
  node_.peers().Broadcast(renewed);
  return (may_evict && Evict()) || resumed || outdated;
}

void LeaseRenewer::PeerRenewed() {
  const std::scoped_lock lock(mutex_);
  renewals_.PeerRenewed(std::chrono::steady_clock::now());
}

void LeaseRenewer::Confirm(const std::vector<ShardTable::Load>& loads, const OwnedShards& owned,
                           Expiry expiry, const char* cause_of_loss) {
  for (const ShardTable::Load& load : loads) {
    const auto held = owned.epochs.find(load.fence.shard);
    if (held != owned.epochs.end() && held->second == load.fence.epoch) {
      load.permit->Extend(expiry);
    } else {
      node_.shards().Discard(load.fence, cause_of_loss);
    }
  }
  node_.shards().Renew(expiry);
}

void LeaseRenewer::Falter(const absl::Status& cause) {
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
  const auto names = membership_store_.Evict();
  if (!names.ok()) return false;
  for (const std::string& name : *names) log::Warning("node evicted", {{"node", name}});
  meter_.Count(Counter::kNodesEvicted, names->size());
  return !names->empty();
}

}  // namespace umwelt::cluster
