#include "services/cluster/peer_router.h"

#include <memory>
#include <utility>

namespace umwelt {

void PeerRouter::Receive(NodeId from, v1::PeerMessage message) {
  switch (message.body_case()) {
    case v1::PeerMessage::kPlace:
      return router_.Receive(
          std::make_shared<const v1::PlaceMessage>(std::move(*message.mutable_place())),
          message.revision() == revision_.number());
    case v1::PeerMessage::kShards:
      return OnReachable(peers_.Learn(from, message.shards(), message.revision()));
    case v1::PeerMessage::kAttach:
    case v1::PeerMessage::kCommand:
    case v1::PeerMessage::kSteer:
    case v1::PeerMessage::kAcknowledge:
    case v1::PeerMessage::kRelease:
      return remote_sessions_.Receive(from, std::move(message));
    case v1::PeerMessage::kAttached:
    case v1::PeerMessage::kFrame:
    case v1::PeerMessage::kDetached:
      return peers_.remote_characters().Receive(std::move(message));
    case v1::PeerMessage::kChat:
    case v1::PeerMessage::kRoster:
      return channels_.Receive(from, message);
    case v1::PeerMessage::kPlacementChanged:
    case v1::PeerMessage::kRenewed:
    case v1::PeerMessage::BODY_NOT_SET:
      return;
  }
}

void PeerRouter::Linked(NodeId node) {
  peers_.Linked(node);
  channels_.Linked(node);
}

void PeerRouter::Unlinked(NodeId node) {
  channels_.Unlinked(node);
  remote_sessions_.ReleaseAll(node);
  peers_.Unlinked(node);
}

// Messages to these shards were dropped while they were unreachable, so Places resend their state.
void PeerRouter::OnReachable(const std::vector<FencingToken>& fences) {
  if (fences.empty()) return;
  auto resend = std::make_shared<v1::PlaceMessage>();
  resend->set_to(Raw(kEveryPlace));
  for (const FencingToken fence : fences) {
    router_.NoteRunning(fence);
    resend->mutable_resend()->add_shards(Raw(fence.shard));
  }
  router_.Deliver(resend);
}

}  // namespace umwelt
