// One process's share of a world. A lone node runs all of it.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "actors/stage.h"
#include "services/cluster/overseer.h"
#include "services/cluster/player_session.h"
#include "services/cluster/realm.h"
#include "services/cluster/shard_table.h"
#include "services/store/writer.h"

namespace umwelt {

class Node final : public Realm {
 public:
  // Publishes `content` as the store's newest revision, and returns once every Place is running.
  static absl::StatusOr<std::unique_ptr<Node>> Start(const std::string& name,
                                                     const v1::World& content, Writer& writer,
                                                     Meter& meter, const StageOptions& options);

  // Without Stop, it leaves the store as a crash would.
  ~Node() override;

  // Closes the sessions, and writes all soft state.
  absl::Status Stop(Millis patience);

  // Why it cannot serve players now, or OK.
  absl::Status Readiness() const;

  Stage& stage() { return *stage_; }
  ShardTable& shards() { return shards_; }

  // Realm
  std::shared_ptr<const v1::World> Content() const override { return {world_, &world_->content()}; }
  absl::StatusOr<v1::Row> Newborn(const std::string& name, const std::string& kind,
                                  const std::string& place) const override;
  std::shared_ptr<Session> Join(EntityId character, bool text,
                                std::shared_ptr<Stream> stream) override;
  v1::StatusResponse Status() const override;
  absl::StatusOr<v1::InspectResponse> Inspect(const v1::InspectRequest& request) override {
    return overseer_.Inspect(request);
  }
  absl::StatusOr<v1::SpawnResponse> Spawn(const v1::SpawnRequest& request) override {
    return overseer_.Spawn(request);
  }
  absl::Status Emit(const v1::EmitRequest& request) override { return overseer_.Emit(request); }
  absl::Status Kick(const v1::KickRequest& request) override;
  absl::Status Mute(const v1::MuteOrder& order) override { return overseer_.Mute(order); }
  absl::StatusOr<v1::TeleportResponse> Teleport(const v1::TeleportRequest& request) override {
    return overseer_.Teleport(request);
  }
  absl::Status DeleteAccount(const v1::DeleteAccountRequest& request) override {
    return overseer_.DeleteAccount(request);
  }

 private:
  Node(std::string name, Revision revision, Writer& writer, Meter& meter,
       const StageOptions& options);

  std::vector<std::shared_ptr<PlayerSession>> OpenSessions() const;
  void CloseSessions();

  const std::string name_;
  const uint32_t revision_;
  const std::shared_ptr<const World> world_;
  Writer& writer_;
  std::unique_ptr<Stage> stage_;
  ShardTable shards_;
  Overseer overseer_;

  mutable std::mutex mutex_;
  std::vector<std::weak_ptr<PlayerSession>> sessions_;
};

}  // namespace umwelt
