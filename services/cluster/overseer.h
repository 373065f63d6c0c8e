// Takes an operator's request to the Place that it concerns.
#pragma once

#include <string>

#include <absl/status/statusor.h>

#include "services/cluster/shard_table.h"
#include "services/store/writer.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt {

// Safe to call from any thread. Its calls block.
class Overseer {
 public:
  Overseer(const World& world, Stage& stage, ShardTable& shards, Writer& writer)
      : world_(world), stage_(stage), shards_(shards), writer_(writer) {}

  absl::StatusOr<v1::InspectResponse> Inspect(const v1::InspectRequest& request);
  absl::StatusOr<v1::SpawnResponse> Spawn(const v1::SpawnRequest& request);
  absl::Status Emit(const v1::EmitRequest& request);

 private:
  struct Whereabouts {
    EntityId subject;
    const v1::Place* place;
    bool parked = false;
  };

  absl::Status Vet(const v1::EmitRequest& request) const;
  absl::StatusOr<Whereabouts> Find(const std::string& subject);
  absl::StatusOr<v1::InspectResponse> InspectStored(const Whereabouts& where);

  // Runs `ask` on the subject's shard, and again if the subject has moved on, or `if_parked`.
  template <typename Response, typename Ask, typename IfParked>
  absl::StatusOr<Response> Pursue(const std::string& subject, Ask ask, IfParked if_parked);

  const World& world_;
  Stage& stage_;
  ShardTable& shards_;
  Writer& writer_;
};

}  // namespace umwelt
