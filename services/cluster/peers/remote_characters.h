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

// Where one load of a shard runs.
struct ShardLocation {
  NodeId node = NodeId::kNone;
  FencingToken fence;
};

// Each attachment is a visit with a number of its own, so whatever comes late for an earlier one is
// ignored. Its other end is in RemoteSessions. Safe to call from any thread.
class RemoteCharacters {
 public:
  explicit RemoteCharacters(PeerTransport& transport) : transport_(transport) {}

  // As Shard::Attach. It calls no controller before it returns.
  void Attach(ShardLocation where, EntityId place, EntityId character, const AttachParams& params);
  void Receive(v1::PeerMessage message);
  // Tells the controllers of these visits to look for their characters again.
  void Recall(const std::function<bool(const ShardLocation&)>& which);

 private:
  class RemoteCommandSink;

  struct Visit {
    ShardLocation where;
    // Keeps a frame from reaching the controller after the end of the visit.
    std::mutex mutex;
    std::shared_ptr<Controller> controller;
  };

  // Forgets a visit, and tells its node. Returns it, unless it was forgotten already.
  std::shared_ptr<Visit> Release(uint64_t number);
  void End(uint64_t number, Controller::DetachReason reason);

  PeerTransport& transport_;
  std::mutex mutex_;
  std::map<uint64_t, std::shared_ptr<Visit>> visits_;
  uint64_t last_number_ = 0;
};

}  // namespace umwelt
