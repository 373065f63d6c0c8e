// One process's share of a world. A lone node runs all of it.
#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "actors/actor_runtime.h"
#include "services/cluster/peer_router.h"
#include "services/cluster/peers/admin_calls.h"
#include "services/cluster/peers/cluster_control.h"
#include "services/cluster/reload/reloader.h"
#include "services/cluster/sessions/session_registry.h"
#include "services/cluster/sessions/world_service.h"
#include "services/cluster/shards/shard_table.h"
#include "services/store/core/writer.h"
#include "services/system/ticker.h"

namespace umwelt {

// Makes `content` the store's newest revision. The world's clock goes on from the last.
absl::StatusOr<Revision> PublishKeepingBirth(Store& store, v1::World content, Time now);

class Node final : public WorldService {
 public:
  // A lone node. It publishes `content`, and returns once every Place is running.
  static absl::StatusOr<std::unique_ptr<Node>> Start(const std::string& name, v1::World content,
                                                     Writer& writer, Meter& meter,
                                                     const RuntimeOptions& options);

  // A node that runs no shard until it is told to hold some. The references outlive it.
  Node(std::string name, Revision revision, Writer& writer, Meter& meter,
       const RuntimeOptions& options, PeerTransport& transport, Membership& membership);

  // Without Stop, it leaves the store as a crash would.
  ~Node() override;

  // Closes the sessions, and writes all soft state.
  absl::Status Stop(Millis timeout);

  // Why it cannot serve players now, or OK.
  absl::Status Readiness() const;

  bool CanSave() const { return writer_.Health().ok() && !shards_.lapsed(); }

  // Closes those of players who have been put out while this node could not be told.
  void VetSessions();
  size_t players() const { return sessions_.Open().size(); }
  v1::StatusResponse Status() const;

  const std::string& name() const { return name_; }
  // Of the revision that it runs now. Keep neither for long.
  std::shared_ptr<const World> world() const { return shards_.world(); }
  uint32_t revision() const { return shards_.revision(); }
  SessionRegistry& sessions() { return sessions_; }
  Reloader& reloader() { return reloader_; }
  AdminCalls& admin_calls() { return admin_calls_; }
  PeerDirectory& peers() { return peers_; }
  PeerListener& peer_router() { return peer_router_; }
  ActorRuntime& runtime() { return *runtime_; }
  ShardTable& shards() { return shards_; }
  const ShardTable& shards() const { return shards_; }

  // WorldService
  std::shared_ptr<const v1::World> Content() const override;
  absl::StatusOr<v1::Row> NewCharacterRow(const std::string& name, const std::string& kind,
                                          const std::string& place) const override;
  std::shared_ptr<Session> Join(EntityId character, bool text,
                                std::shared_ptr<PlayerStream> stream) override;
  absl::Status RunAdmin(const google::protobuf::Message& request,
                        google::protobuf::Message& response) override {
    return admin_calls_.Run(request, response);
  }
  v1::TraceResponse PollDialog(v1::TracePoll& poll) override;

 private:
  void RegisterHandlers();
  // A lone node's way to load all that is not running.
  absl::Status TakeUpAllShards();
  std::set<ShardId> AllShards() const;

  // Tells the players if the world has paused or gone on. Returns whether it is paused.
  bool AnnouncePause();
  void ReviewSessions();

  const std::string name_;
  Writer& writer_;
  Membership& membership_;
  std::unique_ptr<ActorRuntime> runtime_;
  PeerDirectory peers_;
  ShardTable shards_;
  AdminCalls admin_calls_;
  PeerRouter peer_router_;
  Reloader reloader_;
  SessionRegistry sessions_;

  std::mutex pause_mutex_;
  bool paused_ = false;

  Ticker reviewer_;
  // A lone node's. In a cluster, whatever tells the node what to hold also tends it.
  Ticker tender_;
};

}  // namespace umwelt
