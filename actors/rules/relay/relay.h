// The rules of one part of a relay: it receives in its Place, and emits somewhere else or in
// another medium.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "actors/rules/relay/routes.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// An exit sends to the Place beyond it, a part to its other parts, and any other relay back into
// its own Place. Each call returns what to send.
class Relay {
 public:
  using Messages = std::vector<v1::PlaceMessage>;

  Relay(const World& world, EntityId id, const v1::EntityState& state);

  Messages Receive(const StimulusBatch& batch);
  Messages HandleMessage(const v1::PlaceMessage& message);
  // The relay is leaving the world or this shard, so the stimuli that it shows elsewhere end.
  Messages Close();

 private:
  void Enter(const StimulusBatch& batch, const PerceptionState& own, Messages& out);
  bool CarriesLasting() const;
  void Greet(Messages& out) const;
  Messages Resend() const;
  bool Transform(const MediumRoute& route, bool shut, v1::Stimulus& stimulus) const;
  v1::PlaceMessage MessageTo(EntityId part, EntityId place) const;
  Messages ToAll(const v1::Relayed& relayed) const;

  const World& world_;
  const EntityId id_;
  const bool has_parts_;
  // The Place of each far end: kNone if it must be looked up in the store, nullopt while away.
  std::map<EntityId, std::optional<EntityId>> ends_;

  Handle handle_ = Handle::kNone;
  EntityId place_ = EntityId::kNone;
  std::vector<MediumRoute> routes_;
  v1::Lasting lasting_;
};

}  // namespace umwelt
