#include "services/cluster/member/lease_renewer.h"

#include <utility>

#include "services/logging/log.h"

namespace umwelt::cluster {

bool Heart::Beat(const std::function<Bulletin()>& bulletin) {
  const std::scoped_lock beat(beat_mutex_);
  // Listed first, since the answer can speak only of loads that were made before it.
  const std::vector<ShardTable::Load> loads = node_.shards().Loads();
  const auto sent = std::chrono::steady_clock::now();
  const uint32_t revision = node_.revision();
  const absl::StatusOr<Holdings> holdings = roster_.Renew(bulletin(), revision);
  NoteLapse(node_.shards().lapsed());
  if (!holdings.ok()) {
    Falter(holdings.status());
    return false;
  }
  std::unique_lock lock(mutex_);
  const Expiry expiry = tenure_.Renewed(sent);
  const bool may_evict = tenure_.MayEvict();
  lock.unlock();

  const bool outdated = holdings->newest_revision != revision;
  Confirm(loads, *holdings, expiry,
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

void Heart::PeerRenewed() {
  const std::scoped_lock lock(mutex_);
  tenure_.PeerRenewed(std::chrono::steady_clock::now());
}

void Heart::Confirm(const std::vector<ShardTable::Load>& loads, const Holdings& holdings,
                    Expiry expiry, const char* cause_of_loss) {
  for (const ShardTable::Load& load : loads) {
    const auto held = holdings.epochs.find(load.lease.shard);
    if (held != holdings.epochs.end() && held->second == load.lease.epoch) {
      load.permit->Extend(expiry);
    } else {
      node_.shards().Discard(load.lease, cause_of_loss);
    }
  }
  node_.shards().Renew(expiry);
}

void Heart::Falter(const absl::Status& cause) {
  if (!std::exchange(failing_, true)) {
    log::Warning("lease not renewed", {{"cause", std::string(cause.message())}});
  }
  std::unique_lock lock(mutex_);
  tenure_.Failed();
  const bool cut_off = tenure_.IsCutOff();
  lock.unlock();
  if (cut_off) node_.CloseSessions("This node is cut off from the database. Try another.");
}

void Heart::NoteLapse(bool lapsed) {
  if (std::exchange(lapsed_, lapsed) == lapsed) return;
  if (lapsed) {
    meter_.Count(Counter::kLeaseLapses, 1);
    log::Error("lease lapsed");
  } else {
    log::Info("lease renewed");
  }
}

bool Heart::Evict() {
  const auto names = roster_.Evict();
  if (!names.ok()) return false;
  for (const std::string& name : *names) log::Warning("node evicted", {{"node", name}});
  meter_.Count(Counter::kNodesEvicted, names->size());
  return !names->empty();
}

}  // namespace umwelt::cluster
