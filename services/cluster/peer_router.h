// Takes what other nodes send to the part of this node that it is for.
#pragma once

#include <vector>

#include "services/cluster/peers/admin_calls.h"
#include "services/cluster/sessions/remote_sessions.h"

namespace umwelt {

class Switchboard final : public WireListener {
 public:
  Switchboard(ShardTable& shards, Peers& peers, Errands& errands, Wire& wire)
      : shards_(shards), peers_(peers), errands_(errands), visitors_(shards, wire) {}

  void Linked(NodeId node) override { peers_.Linked(node); }
  void Receive(NodeId from, v1::PeerMessage message) override;
  void Unlinked(NodeId node) override;
  v1::ErrandReport Serve(const v1::Errand& errand) override { return errands_.Serve(errand); }

 private:
  void Reach(const std::vector<Lease>& loads);

  ShardTable& shards_;
  Peers& peers_;
  Errands& errands_;
  Visitors visitors_;
};

}  // namespace umwelt
