#include "services/cluster/member/renewal_history.h"

#include <algorithm>
#include <utility>

namespace umwelt::cluster {
namespace {

// While this node cannot read the counts, the others may be unable to raise them. So the time
// between two readings counts only up to this.
constexpr SteadyClock::duration kLongestStep = 2 * kRenewalInterval;

}  // namespace

void RenewalHistory::Renewed(Instant sent, Instant answered,
                             const std::map<NodeId, uint64_t>& counts) {
  peers_first_.reset();
  const std::map<NodeId, Watch> before = std::exchange(watches_, {});
  for (const auto& [node, renewals] : counts) {
    Watch& watch = watches_[node] = {.renewals = renewals, .until = answered};
    const auto last = before.find(node);
    if (last == before.end() || last->second.renewals != renewals) continue;
    watch.still = last->second.still + std::min(sent - last->second.until, kLongestStep);
    watch.until = sent;
  }
}

std::vector<Eviction> RenewalHistory::Overdue(const std::set<NodeId>& linked) const {
  std::vector<Eviction> overdue;
  for (const auto& [node, watch] : watches_) {
    if (watch.still >= (linked.contains(node) ? kLease : kShortLease))
      overdue.push_back({node, watch.renewals, /*only_if_disconnected=*/watch.still < kLease});
  }
  return overdue;
}

void RenewalHistory::PeerRenewed(Instant now) {
  if (!peers_first_ || now - peers_last_ > kSilenceTimeout) peers_first_ = now;
  peers_last_ = now;
}

}  // namespace umwelt::cluster
