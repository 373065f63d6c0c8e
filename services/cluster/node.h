// One process's share of a world. A lone node runs all of it.
#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "actors/actor_runtime.h"
#include "services/cluster/admin/admin_handlers.h"
#include "services/cluster/peer_router.h"
#include "services/cluster/peers/admin_calls.h"
#include "services/cluster/peers/membership.h"
#include "services/cluster/reload/reloader.h"
#include "services/cluster/sessions/player_session.h"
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

  // Has every player resume, perhaps on another node.
  void CloseSessions(const std::string& message);
  // Closes those of players who have been put out while this node could not be told.
  void VetSessions();
  size_t players() const { return OpenSessions().size(); }

  const std::string& name() const { return name_; }
  // Of the revision that it runs now. Keep neither for long.
  std::shared_ptr<const World> world() const { return shards_.world(); }
  uint32_t revision() const { return shards_.revision(); }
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
  v1::StatusResponse Status() const override;
  absl::Status Drain(const v1::DrainRequest& request) override {
    return membership_.Drain(request);
  }
  absl::Status Move(const v1::MoveRequest& request) override { return membership_.Move(request); }
  absl::StatusOr<v1::InspectResponse> Inspect(const v1::InspectRequest& request) override {
    return admin_calls_.Run<v1::InspectResponse>(request);
  }
  absl::StatusOr<v1::SpawnResponse> Spawn(const v1::SpawnRequest& request) override {
    return admin_calls_.Run<v1::SpawnResponse>(request);
  }
  absl::Status Emit(const v1::EmitRequest& request) override {
    return admin_calls_.Run<v1::EmitResponse>(request).status();
  }
  v1::TraceResponse PollDialog(v1::TracePoll& poll) override;
  absl::Status Kick(const v1::KickRequest& request) override;
  absl::Status Mute(const v1::MuteOrder& order) override {
    return admin_calls_.Run<v1::AccountResponse>(order).status();
  }
  absl::StatusOr<v1::TeleportResponse> Teleport(const v1::TeleportRequest& request) override {
    return admin_calls_.Run<v1::TeleportResponse>(request);
  }
  absl::Status DeleteAccount(const v1::DeleteAccountRequest& request) override {
    return admin_calls_.Run<v1::DeleteAccountResponse>(request).status();
  }

 private:
  void OfferErrands();
  template <typename Request, typename Answer>
  void OfferOversight(Answer (AdminHandlers::*method)(const Request&));
  // A lone node's way to load all that is not running.
  absl::Status TakeUpAllShards();
  absl::Status KickHere(const v1::KickRequest& request);
  std::set<ShardId> AllShards() const;

  std::vector<std::shared_ptr<PlayerSession>> OpenSessions() const;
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

  mutable std::mutex mutex_;
  std::vector<std::weak_ptr<PlayerSession>> sessions_;

  std::mutex pause_mutex_;
  bool paused_ = false;

  Ticker reviewer_;
  // A lone node's. In a cluster, whatever tells the node what to hold also tends it.
  Ticker tender_;
};

}  // namespace umwelt
