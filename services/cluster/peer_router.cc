#include "services/cluster/peer_router.h"

#include <memory>
#include <utility>

namespace umwelt {

void PeerRouter::Receive(NodeId from, v1::PeerMessage message) {
  switch (message.body_case()) {
    case v1::PeerMessage::kPlace:
      return shards_.Receive(
          std::make_shared<const v1::PlaceMessage>(std::move(*message.mutable_place())),
          message.revision());
    case v1::PeerMessage::kShards:
      return Reach(peers_.Learn(from, message.shards(), message.revision()));
    case v1::PeerMessage::kAttach:
    case v1::PeerMessage::kCommand:
    case v1::PeerMessage::kAcknowledge:
    case v1::PeerMessage::kRelease:
      return remote_sessions_.Receive(from, std::move(message));
    case v1::PeerMessage::kAttached:
    case v1::PeerMessage::kFrame:
    case v1::PeerMessage::kDetached:
      return peers_.remote_characters().Receive(std::move(message));
    case v1::PeerMessage::kNudge:
    case v1::PeerMessage::kRenewed:
    case v1::PeerMessage::BODY_NOT_SET:
      return;
  }
}

void PeerRouter::Unlinked(NodeId node) {
  remote_sessions_.Dismiss(node);
  peers_.Unlinked(node);
}

// Whatever was sent to these shards while they were out of reach has been dropped.
void PeerRouter::Reach(const std::vector<FencingToken>& loads) {
  if (loads.empty()) return;
  auto resend = std::make_shared<v1::PlaceMessage>();
  resend->set_to(Raw(kEveryPlace));
  for (const FencingToken load : loads) {
    shards_.RunsElsewhere(load);
    resend->mutable_resend()->add_shards(Raw(load.shard));
  }
  shards_.Deliver(resend);
}

}  // namespace umwelt
