// Every message between actors, and which actor receives it.
//
//              Perceive                Think
//     Place  ------------>  Entity  ------------>  Brain
//            <------------          <------------
//       |      Execute                 Decided
//       +------------->  Relay  ------------>  a Place, through the node's MessageRouter
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/send.hpp>
#include <caf/typed_actor.hpp>

#include "actors/controller.h"
#include "actors/rules/commands/mind_news.h"
#include "actors/rules/commands/resolved_command.h"
#include "actors/rules/mind/brain_input.h"
#include "actors/rules/perception/perceiver.h"
#include "actors/rules/place/place.h"
#include "actors/steer_merger.h"

namespace umwelt {

// All the messages that one type of actor takes, in one variant: CAF keeps a handler for each type
// in every actor, and tries them in turn. No message has a reply, since CAF's requests cost a timer
// each, and kill a sender that times out.
struct ToPlace;
struct ToEntity;
struct ToRelay;
struct ToBrain;
struct ToTimer;

template <typename Envelope>
using ActorOf = caf::typed_actor<caf::reacts_to<Envelope>>;

using PlaceActor = ActorOf<ToPlace>;
using EntityActor = ActorOf<ToEntity>;
using RelayActor = ActorOf<ToRelay>;
using BrainActor = ActorOf<ToBrain>;
using TimerActor = ActorOf<ToTimer>;

// The actor of something in a Place.
struct ChildActor;

// A controller's request. If it is dropped unanswered, the controller is told to look again.
class AttachRequest;

// Counts the creatures of one turn whose brains have a cycle still to run.
class QueuedThoughts;

namespace msg {

// To a Place. See the rules' Place for what each does.
struct Wake {
  Time due;
};
struct Execute {
  ResolvedCommand command;
};
struct SteerEntity {
  Handle entity;
  std::shared_ptr<PendingSteer> steer;
};
struct RequestStride {
  Time when;
};
struct Save {
  Handle entity;
  std::string inner;
};
struct SetConnected {
  Handle character;
  bool connected;
};
struct StateCollected {
  CollectedState collected;
};
struct Arrive {
  Traveller traveller;
  std::map<EntityId, std::shared_ptr<ChildActor>> actors;
};
struct Receive {
  std::shared_ptr<const v1::PlaceMessage> message;
};
struct Committed {
  std::vector<v1::Row> claimed;
};
// From the node: an operator's request, or a step of stopping.
struct RunInPlace {
  std::function<void(Place&)> request;
};

// To an entity, through its Place.
struct Attach {
  EntityId character;
  std::shared_ptr<AttachRequest> request;
};
struct ReadSenses {
  EntityId observer;
  std::function<void(Perceiver&, Time)> read;
};

// To an entity.
struct Perceive {
  StimulusBatch batch;
  PlaceActor place;
  std::shared_ptr<QueuedThoughts> thoughts;
};
struct Explain {
  effect::Explain request;
};
struct Tell {
  effect::Tell told;
};
struct Submit {
  uint64_t login;
  v1::Command command;
};
struct Steer {
  uint64_t login;
  std::shared_ptr<PendingSteer> steer;
};
struct Acknowledge {
  uint64_t login;
  uint64_t command_id;
};
struct Release {
  uint64_t login;
};
// The row with this login number has been committed.
struct LoginSaved {
  uint64_t login;
};
// Precedes Quit.
struct Relocated {
  Relocation relocation;
};
struct Decided {
  v1::Order order;
  BrainIntent brain_intent;
};
// The entity fills in its handle, and passes it on to its Place.
struct BrainNews {
  MindNews news;
  Handle creature = Handle::kNone;
};
struct BrainSaved {
  // An encoded InnerState with only its `brain`, which is a fifth of the size in that form.
  std::string state;
  // It answers CollectState, and is not a checkpoint.
  bool final;
};
struct BrainFailed {
  std::string cause;
};

// To a brain.
struct Think {
  BrainInput input;
  std::shared_ptr<QueuedThoughts> thoughts;
};

// To an entity or a brain: do nothing more, and return your state.
struct CollectState {};

struct Quit {};

// To the node's timer.
struct Call {
  Millis after;
  std::function<void()> call;
};

}  // namespace msg

struct ToPlace {
  std::variant<msg::Wake, msg::Execute, msg::SteerEntity, msg::RequestStride, msg::Save,
               msg::SetConnected, msg::StateCollected, msg::Arrive, msg::Receive, msg::Committed,
               msg::Attach, msg::ReadSenses, msg::RunInPlace, msg::BrainNews, msg::Quit>
      message;
};

struct ToEntity {
  std::variant<msg::Perceive, msg::Explain, msg::Attach, msg::ReadSenses, msg::Tell, msg::Submit,
               msg::Steer, msg::Acknowledge, msg::Release, msg::LoginSaved, msg::Decided,
               msg::BrainNews, msg::BrainSaved, msg::BrainFailed, msg::CollectState, msg::Relocated,
               msg::Wake, msg::Quit>
      message;
};

struct ToRelay {
  std::variant<msg::Perceive, msg::Receive, msg::CollectState, msg::Quit> message;
};

struct ToBrain {
  std::variant<msg::Think, msg::Explain, msg::CollectState, msg::Quit> message;
};

struct ToTimer {
  std::variant<msg::Call, msg::Quit> message;
};

}  // namespace umwelt

// They never leave the process, so CAF need not know how to encode them.
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(umwelt::ToPlace)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(umwelt::ToEntity)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(umwelt::ToRelay)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(umwelt::ToBrain)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(umwelt::ToTimer)

namespace umwelt {

// From any thread.
template <typename Envelope, typename Message>
void Post(const ActorOf<Envelope>& actor, Message message) {
  caf::anon_send(actor, Envelope{std::move(message)});
}

// Owns an actor, which ends when this does, even inside a message that is never delivered.
template <typename Actor>
class OwnedActor {
 public:
  explicit OwnedActor(Actor actor) : actor_(std::move(actor)) {}
  OwnedActor(const OwnedActor&) = delete;
  OwnedActor& operator=(const OwnedActor&) = delete;
  ~OwnedActor() { Post(actor_, msg::Quit{}); }

  const Actor& operator*() const { return actor_; }

 private:
  const Actor actor_;
};

struct ChildActor {
  explicit ChildActor(EntityActor entity) : actor(std::in_place_index<0>, std::move(entity)) {}
  explicit ChildActor(RelayActor relay) : actor(std::in_place_index<1>, std::move(relay)) {}

  std::variant<OwnedActor<EntityActor>, OwnedActor<RelayActor>> actor;
};

class AttachRequest {
 public:
  explicit AttachRequest(AttachParams params) : params_(std::move(params)) {}
  AttachRequest(const AttachRequest&) = delete;
  AttachRequest& operator=(const AttachRequest&) = delete;
  ~AttachRequest() {
    if (params_.controller != nullptr)
      params_.controller->Detached(Controller::DetachReason::kMoved);
  }

  AttachParams Take() { return std::exchange(params_, {}); }

 private:
  AttachParams params_;
};

}  // namespace umwelt
