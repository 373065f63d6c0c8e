// What a node may conclude from its renewals, and from its peers'.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "actors/platform/clock.h"
#include "services/cluster/member/membership_store.h"
#include "services/cluster/member/timing.h"

namespace umwelt::cluster {

// A lease ends when another node has watched its count of renewals stand still for long enough. So
// no two clocks are compared, and none that can be set is read. For one thread at a time.
class RenewalHistory {
 public:
  // Notes a renewal of this node's, and the counts that it has read.
  void Renewed(Instant sent, Instant answered, const std::map<NodeId, uint64_t>& counts);
  // The nodes whose leases have ended. One with no link to this node may be dead, in which case it
  // has the short lease.
  std::vector<Eviction> Overdue(const std::set<NodeId>& linked) const;

  void PeerRenewed(Instant now);
  // For how long other nodes have reached the database, while this node has not.
  SteadyClock::duration behind() const { return peers_last_ - peers_first_.value_or(peers_last_); }

 private:
  struct Watch {
    uint64_t renewals = 0;
    SteadyClock::duration still{};
    // The count is known to have had that value from `still` before this moment until it.
    Instant until;
  };

  std::map<NodeId, Watch> watches_;
  // The peers' latest run of renewals with no long gap, since this node's last renewal.
  std::optional<Instant> peers_first_;
  Instant peers_last_;
};

}  // namespace umwelt::cluster
