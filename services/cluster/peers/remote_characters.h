// This node's sessions whose characters are on other nodes.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "actors/controller.h"
#include "actors/rules/core/ids.h"
#include "services/cluster/peers/peer_transport.h"

namespace umwelt {

// Where a shard runs, and under which epoch.
struct ShardLocation {
  NodeId node = NodeId::kNone;
  FencingToken fence;
};

// Each attachment has its own number, so late messages for an earlier one are ignored. The other
// end is RemoteSessions. Safe to call from any thread.
class RemoteCharacters {
 public:
  explicit RemoteCharacters(PeerTransport& transport) : transport_(transport) {}

  // As Shard::Attach. It calls no controller before it returns.
  void Attach(ShardLocation where, EntityId place, EntityId character, const AttachParams& params);
  void Receive(v1::PeerMessage message);
  // Has the controllers of the matching attachments look for their characters again.
  void DetachIf(const std::function<bool(const ShardLocation&)>& which);

 private:
  class RemoteCommandSink;

  struct Attachment {
    ShardLocation where;
    // Keeps a frame from reaching the controller after the attachment has ended.
    std::mutex mutex;
    std::shared_ptr<Controller> controller;
  };

  // Forgets an attachment, and tells its node. Returns null if it was forgotten already.
  std::shared_ptr<Attachment> Release(uint64_t number);
  void End(uint64_t number, const v1::RemoteDetached& detached);

  PeerTransport& transport_;
  std::mutex mutex_;
  std::map<uint64_t, std::shared_ptr<Attachment>> attachments_;
  uint64_t last_number_ = 0;
};

}  // namespace umwelt
