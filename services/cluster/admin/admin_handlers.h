// Takes an operator's request to the Place that it concerns.
#pragma once

#include <string>

#include <absl/status/statusor.h>

#include "services/cluster/shards/shard_table.h"
#include "services/store/core/writer.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt {

// For one request, which it takes to be about one revision. Its calls block.
class AdminHandlers {
 public:
  AdminHandlers(const World& world, ActorRuntime& runtime, ShardTable& shards, Writer& writer)
      : world_(world), runtime_(runtime), shards_(shards), writer_(writer) {}

  absl::StatusOr<v1::InspectResponse> Inspect(const v1::InspectRequest& request);
  absl::StatusOr<v1::SpawnResponse> Spawn(const v1::SpawnRequest& request);
  absl::Status Emit(const v1::EmitRequest& request);
  absl::Status Mute(const v1::MuteOrder& order);
  absl::StatusOr<v1::TeleportResponse> Teleport(const v1::TeleportRequest& request);
  absl::Status DeleteAccount(const v1::DeleteAccountRequest& request);

 private:
  // A Place's key may be a player's name too, or a number.
  enum class Among { kPlacesFirst, kEntities };

  struct Whereabouts {
    EntityId subject;
    const v1::Place* place;
    bool parked = false;
    bool held = false;
  };

  // Whether what the store says may be of another revision.
  bool IsOutdated() const { return shards_.reloading() || shards_.world().get() != &world_; }
  absl::Status Vet(const v1::EmitRequest& request) const;
  absl::StatusOr<Whereabouts> Find(const std::string& subject, Among among);
  absl::StatusOr<v1::InspectResponse> InspectStored(const Whereabouts& where);

  // Runs `ask` on the subject's shard, and again if the subject has moved on, or `if_parked`. That
  // gives ABORTED if the subject has been claimed since.
  template <typename Response, typename Ask, typename IfParked>
  absl::StatusOr<Response> Pursue(const std::string& subject, Ask ask, IfParked if_parked,
                                  Among among = Among::kPlacesFirst);
  absl::StatusOr<NoResponse> AlterParked(EntityId character,
                                         const std::function<void(v1::Row&)>& alter);

  const World& world_;
  ActorRuntime& runtime_;
  ShardTable& shards_;
  Writer& writer_;
};

}  // namespace umwelt
