// Takes what other nodes send to the part of this node that it is for.
#pragma once

#include <vector>

#include "services/cluster/peers/admin_calls.h"
#include "services/cluster/sessions/remote_sessions.h"

namespace umwelt {

class PeerRouter final : public PeerListener {
 public:
  PeerRouter(ShardTable& shards, PeerDirectory& peers, AdminCalls& admin_calls,
             PeerTransport& transport)
      : shards_(shards),
        peers_(peers),
        admin_calls_(admin_calls),
        remote_sessions_(shards, transport) {}

  void Linked(NodeId node) override { peers_.Linked(node); }
  void Receive(NodeId from, v1::PeerMessage message) override;
  void Unlinked(NodeId node) override;
  v1::AdminCallResult Serve(const v1::AdminCall& admin_call) override {
    return admin_calls_.Serve(admin_call);
  }

 private:
  void Reach(const std::vector<FencingToken>& loads);

  ShardTable& shards_;
  PeerDirectory& peers_;
  AdminCalls& admin_calls_;
  RemoteSessions remote_sessions_;
};

}  // namespace umwelt
