#include "actors/rules/relay/relay.h"
#include "actors/shard_context.h"

namespace umwelt {
namespace {

// Passes on what it receives in its Place. It sends through the MessageRouter even to its own
// Place, so it works the same wherever its far end is.
class RelayHandler {
 public:
  RelayHandler(RelayActor::base& /*self*/, const std::shared_ptr<ShardContext>& shard,
               const effect::StartActors& relay)
      : shard_(*shard), id_(relay.id), relay_(shard->host.world, relay.id, relay.state) {}

  RelayHandler(const RelayHandler&) = delete;
  RelayHandler& operator=(const RelayHandler&) = delete;

  ~RelayHandler() {
    // If the shard is closed, its next epoch's relay may already have sent newer messages.
    if (!frozen_ && shard_.host.may_run(/*counted=*/false)) Send(relay_.Close());
  }

  void On(msg::Perceive& perceive) {
    place_ = std::move(perceive.place);
    if (!frozen_) Send(relay_.Receive(perceive.batch));
  }

  void On(const msg::Receive& receive) {
    if (!frozen_) Send(relay_.HandleMessage(*receive.message));
  }

  // A relay has no state to save: it can get all of it again from its other parts.
  void On(const msg::CollectState& /*collect*/) {
    frozen_ = true;
    Send(relay_.Close());
    Post(place_, msg::StateCollected{{.id = id_}});
  }

  void Fail(std::string cause) {
    shard_.Report(
        {.entity = id_, .consequence = "it did not relay something", .cause = std::move(cause)});
  }

 private:
  void Send(Relay::Messages messages) {
    for (v1::PlaceMessage& message : messages) shard_.Send(std::move(message));
  }

  ShardContext& shard_;
  const EntityId id_;
  Relay relay_;
  PlaceActor place_;
  bool frozen_ = false;
};

}  // namespace

RelayActor SpawnRelay(const std::shared_ptr<ShardContext>& shard, effect::StartActors relay) {
  return shard->node.Spawn<HandlerActor<RelayHandler, ToRelay>>(shard, std::move(relay));
}

}  // namespace umwelt
