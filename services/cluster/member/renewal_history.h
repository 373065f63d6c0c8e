// What a node may conclude from the times of its renewals, and of its peers'.
#pragma once

#include <optional>

#include "services/cluster/member/timing.h"
#include "services/cluster/shards/node_lease.h"

namespace umwelt::cluster {

// It reads no clock. For one thread at a time.
class RenewalHistory {
 public:
  // Returns the lease's new deadline. It counts from before the renewal was sent, so the lease ends
  // here before it ends in the database.
  SteadyTime Renewed(SteadyTime sent) {
    own_.Note(sent);
    others_ = {};
    return sent + kLease;
  }
  void Failed() { own_ = {}; }
  void PeerRenewed(SteadyTime now) { others_.Note(now); }

  // After a database outage every lease has expired, even those of healthy nodes. So a node evicts
  // others only once it has seen the database work for long enough that they could have renewed.
  bool MayEvict() const { return own_.length() >= kLease; }

  // Whether other nodes have reached the database, while this node has not, for a whole lease.
  bool IsCutOff() const { return others_.length() >= kLease; }

 private:
  // A run of renewals with no long gap between them.
  class Streak {
   public:
    void Note(SteadyTime now) {
      if (!first_ || now - last_ > kSilenceTimeout) first_ = now;
      last_ = now;
    }
    SteadyTime::duration length() const { return last_ - first_.value_or(last_); }

   private:
    std::optional<SteadyTime> first_;
    SteadyTime last_;
  };

  Streak own_;
  // Since this node's last renewal.
  Streak others_;
};

}  // namespace umwelt::cluster
