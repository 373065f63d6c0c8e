// One process's share of a world. A lone node runs all of it.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "actors/actor_runtime.h"
#include "services/cluster/peer_router.h"
#include "services/cluster/peers/admin_calls.h"
#include "services/cluster/peers/cluster_control.h"
#include "services/cluster/reload/reloader.h"
#include "services/cluster/sessions/session_registry.h"
#include "services/cluster/sessions/world_service.h"
#include "services/cluster/shards/shard_loader.h"
#include "services/store/core/writer.h"
#include "services/system/ticker.h"

namespace umwelt {

// Makes `content` the store's newest revision, with the last one's `born_ms` to keep the clock.
absl::StatusOr<Revision> PublishKeepingBirth(Store& store, v1::World content, Time now);

class Node final : public WorldService {
 public:
  // A lone node. It publishes `content`, and returns once every Place is running.
  static absl::StatusOr<std::unique_ptr<Node>> Start(const std::string& name, v1::World content,
                                                     Writer& writer, Meter& meter,
                                                     const RuntimeOptions& options);

  // A node that runs no shard until some are assigned to it. The references must outlive it.
  Node(std::string name, Revision revision, Writer& writer, Meter& meter,
       const RuntimeOptions& options, PeerTransport& transport, ClusterControl& control);

  // Without Stop, it leaves the store as a crash would.
  ~Node() override;

  // Closes the sessions, and writes all soft state.
  absl::Status Stop(Millis timeout);

  // Why the node cannot serve players now, or OK.
  absl::Status Readiness() const;
  bool CanSave() const { return writer_.Health().ok() && !lease_.lapsed(); }
  v1::StatusResponse Status() const;
  // Closes the sessions of players who were banned or deleted while this node could not be told.
  void CheckAccounts();

  const std::string& name() const { return name_; }
  // Of the current revision. Do not keep the World for long.
  std::shared_ptr<const World> world() const { return shards_.world(); }
  uint32_t revision() const { return revision_.number(); }
  bool reloading() const { return revision_.reloading(); }
  ActorRuntime& runtime() { return *runtime_; }
  PeerDirectory& peers() { return peers_; }
  NodeLease& lease() { return lease_; }
  DialogFeed& dialog() { return dialog_; }
  ShardTable& shards() { return shards_; }
  const ShardTable& shards() const { return shards_; }
  ShardRouter& router() { return router_; }
  ShardLoader& loader() { return loader_; }
  AdminCalls& admin_calls() { return admin_calls_; }
  PeerListener& peer_router() { return peer_router_; }
  Reloader& reloader() { return reloader_; }
  SessionRegistry& sessions() { return sessions_; }

  // WorldService
  std::shared_ptr<const v1::World> Content() const override;
  absl::StatusOr<v1::Row> NewCharacterRow(const std::string& name, const std::string& kind,
                                          const std::string& place) const override;
  std::shared_ptr<Session> Join(EntityId character, const JoinOptions& options,
                                std::shared_ptr<PlayerStream> stream) override;
  absl::Status RunAdmin(const google::protobuf::Message& request,
                        google::protobuf::Message& response) override {
    return admin_calls_.Run(request, response);
  }
  v1::TraceResponse PollDialog(v1::TracePoll& poll) override;

 private:
  void RegisterHandlers();
  // Tells the players if the world has paused or resumed. Returns whether it is paused.
  bool AnnouncePause();
  void CheckWaitingSessions();

  const std::string name_;
  Writer& writer_;
  ClusterControl& control_;
  std::unique_ptr<ActorRuntime> runtime_;
  PeerDirectory peers_;
  NodeLease lease_;
  DialogFeed dialog_;
  ShardTable shards_;
  ShardRouter router_;
  CurrentRevision revision_;
  ChannelHub channels_;
  ShardLoader loader_;
  AdminCalls admin_calls_;
  PeerRouter peer_router_;
  Reloader reloader_;
  SessionRegistry sessions_;

  std::mutex pause_mutex_;
  bool paused_ = false;

  Ticker session_ticker_;
  // Only for a lone node. In a cluster, the ShardBalancer has shards loaded.
  Ticker loader_ticker_;
};

}  // namespace umwelt
