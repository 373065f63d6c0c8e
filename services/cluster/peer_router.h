// Dispatches each message from another node to the part of this node that handles it.
#pragma once

#include <vector>

#include "services/cluster/channels/channel_hub.h"
#include "services/cluster/peers/admin_calls.h"
#include "services/cluster/sessions/remote_sessions.h"
#include "services/cluster/shards/current_revision.h"

namespace umwelt {

class PeerRouter final : public PeerListener {
 public:
  PeerRouter(ShardRouter& router, const CurrentRevision& revision, PeerDirectory& peers,
             AdminCalls& admin_calls, ChannelHub& channels, const ShardTable& shards,
             PeerTransport& transport)
      : router_(router),
        revision_(revision),
        peers_(peers),
        admin_calls_(admin_calls),
        channels_(channels),
        remote_sessions_(shards, transport) {}

  void Linked(NodeId node) override;
  void Receive(NodeId from, v1::PeerMessage message) override;
  void Unlinked(NodeId node) override;
  v1::AdminCallResult Serve(const v1::AdminCall& call) override { return admin_calls_.Serve(call); }

 private:
  void OnReachable(const std::vector<FencingToken>& fences);

  ShardRouter& router_;
  const CurrentRevision& revision_;
  PeerDirectory& peers_;
  AdminCalls& admin_calls_;
  ChannelHub& channels_;
  RemoteSessions remote_sessions_;
};

}  // namespace umwelt
