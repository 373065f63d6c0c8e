#include "actors/rules/relay/relay.h"
#include "actors/shard_context.h"

namespace umwelt {
namespace {

// Passes on what it receives in its Place. It sends through the node's Link even to its own Place,
// so it works the same wherever its far end is.
class RelayRole {
 public:
  RelayRole(RelayActor::base& /*self*/, const std::shared_ptr<Troupe>& troupe,
            const effect::Awaken& relay)
      : troupe_(*troupe), id_(relay.id), relay_(troupe->host.world, relay.id, relay.state) {}

  RelayRole(const RelayRole&) = delete;
  RelayRole& operator=(const RelayRole&) = delete;

  ~RelayRole() {
    // If its shard has been given up, the next load speaks for it, and may have already.
    if (!frozen_ && troupe_.host.permitted(/*counted=*/false)) Send(relay_.Close());
  }

  void On(msg::Perceive& perceive) {
    place_ = std::move(perceive.place);
    if (!frozen_) Send(relay_.Receive(perceive.batch, troupe_.backstage.Now()));
  }

  void On(const msg::Receive& receive) {
    if (!frozen_) Send(relay_.Hear(*receive.message));
  }

  // It keeps nothing that it cannot learn again from its other parts.
  void On(const msg::Collect& /*collect*/) {
    frozen_ = true;
    Send(relay_.Close());
    Post(place_, msg::Collected{{.id = id_}});
  }

  void Fail(std::string cause) {
    troupe_.Report(
        {.entity = id_, .consequence = "it did not relay something", .cause = std::move(cause)});
  }

 private:
  void Send(Relay::Messages messages) {
    for (v1::PlaceMessage& message : messages) {
      troupe_.host.link.Send(std::make_shared<const v1::PlaceMessage>(std::move(message)));
    }
  }

  Troupe& troupe_;
  const EntityId id_;
  Relay relay_;
  PlaceActor place_;
  bool frozen_ = false;
};

}  // namespace

RelayActor SpawnRelay(const std::shared_ptr<Troupe>& troupe, effect::Awaken relay) {
  return troupe->backstage.system.spawn<Shell<RelayRole, ToRelay>, caf::lazy_init>(
      troupe, std::move(relay));
}

}  // namespace umwelt
