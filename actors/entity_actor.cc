#include <algorithm>

#include "actors/rules/percepts/death_notice.h"
#include "actors/rules/entity/sensing_entity.h"
#include "actors/shard_context.h"

namespace umwelt {
namespace {

class ActorBody final : public Body {
 public:
  ActorBody(EntityActor actor, uint64_t login) : actor_(std::move(actor)), login_(login) {}

  void Submit(v1::Command command) override {
    Post(actor_, msg::Submit{login_, std::move(command)});
  }
  void Acknowledge(uint64_t command_id) override {
    Post(actor_, msg::Acknowledge{login_, command_id});
  }
  void Release() override { Post(actor_, msg::Release{login_}); }

 private:
  const EntityActor actor_;
  const uint64_t login_;
};

// The Place has set aside any entity whose state cannot be decoded.
v1::InnerState DecodeInner(const effect::Awaken& entity) {
  v1::InnerState inner;
  inner.ParseFromString(entity.state.inner());
  return inner;
}

// Stands between a Place and a controller, which is a brain or a player.
class EntityRole {
 public:
  EntityRole(EntityActor::base& self, const std::shared_ptr<Troupe>& troupe,
             const effect::Awaken& entity)
      : EntityRole(self, *troupe, entity, DecodeInner(entity)) {}

  EntityRole(EntityActor::base& self, Troupe& troupe, const effect::Awaken& entity,
             v1::InnerState inner)
      : self_(self),
        troupe_(troupe),
        id_(entity.id),
        kind_(*entity.kind),
        label_(LabelOf(kind_, entity.state)),
        thinks_(kind_.has_brain() && !entity.state.has_character()),
        seed_(entity.seed),
        login_(inner.login()),
        death_(entity.state.character(), inner),
        inhabitant_(troupe.host.world, kind_, entity.state, inner.disposition(), Raw(entity.id)) {
    inner.clear_login();
    inner.clear_disposition();
    inner.clear_death_sent_ms();
    inner.clear_death_known_ms();
    recollection_ = inner.SerializeAsString();
    if (entity.state.has_character()) inhabitant_.senses().RememberTopics();
    if (kind_.creature() && !entity.state.has_character()) {
      counted_.emplace(troupe.host.meter, Gauge::kCreatures);
    }
  }
  EntityRole(const EntityRole&) = delete;
  EntityRole& operator=(const EntityRole&) = delete;

  ~EntityRole() {
    if (player_ && frozen_) Tell(inhabitant_.TakeFrame(true));
    Unseat(Controller::Loss::kMoved);
  }

  void On(msg::Perceive& perceive) {
    const bool moved = std::exchange(handle_, perceive.batch.self) != perceive.batch.self;
    place_ = std::move(perceive.place);
    if (failed_) return;
    inhabitant_.Receive(perceive.batch, Now());
    if (moved && player_) Post(place_, msg::Attend{handle_, true});
    // A brain learns how its last command went before it gives another.
    if (perceive.batch.think && !frozen_ && !inhabitant_.busy()) {
      Post(brain(), msg::Think{inhabitant_.TakeAwareness(), std::move(perceive.thoughts)});
    }
    Proceed();
  }

  void On(const msg::Attach& attach) {
    if (frozen_ || failed_) return;
    Attachment newcomer = attach.petition->Take();
    if (newcomer.login != 0 && newcomer.login < login_) {
      newcomer.controller->Detached(Controller::Loss::kReplaced);
      return;
    }
    Unseat(Controller::Loss::kReplaced);
    // The number is soft state. Taken from the clock, it is not given out again after a crash.
    const uint64_t fresh = std::max<uint64_t>(login_ + 1, MillisOf(Now()));
    login_ = newcomer.login != 0 ? newcomer.login : fresh;
    player_ = std::make_unique<Attachment>(std::move(newcomer));
    Post(place_, msg::Attend{handle_, true});
    Proceed();
  }

  void On(msg::Explain& explain) {
    effect::Explain& request = explain.request;
    if (!failed_) inhabitant_.senses().Explain(request.about, Now(), request.report);
    if (thinks_ && !frozen_ && !failed_) {
      Post(brain(), std::move(explain));
    } else {
      request.done(std::move(request.report));
    }
  }

  void On(const msg::Wake& /*wake*/) {
    waking_ = false;
    if (!frozen_ && !failed_) inhabitant_.Advance(Now());
    Proceed();
  }

  void On(const msg::Behold& behold) {
    if (!failed_) behold.done(inhabitant_.senses().scene());
  }

  void On(msg::Submit& submit) {
    if (!IsCurrent(submit.login) || frozen_) return;
    unsaved_ |= death_.NoteCommand();
    inhabitant_.Submit(std::move(submit.command), Now());
    Proceed();
  }

  void On(const msg::Acknowledge& acknowledge) {
    if (IsCurrent(acknowledge.login)) inhabitant_.Acknowledge(acknowledge.command_id);
  }

  void On(const msg::Release& release) {
    if (!IsCurrent(release.login)) return;
    Unseat(Controller::Loss::kMoved);
    Post(place_, msg::Attend{handle_, false});
  }

  void On(msg::Decided& decided) {
    if (frozen_ || failed_) return;
    inhabitant_.Decide(std::move(decided.order), std::move(decided.purport), Now());
    Proceed();
  }

  void On(msg::Recollected& recollected) {
    recollection_ = std::move(recollected.state);
    unsaved_ = true;
    if (recollected.final) HandBack();
    Proceed();
  }

  void On(msg::BrainFailed& brain) { Fail(std::move(brain.cause)); }

  void On(const msg::Collect& collect) {
    frozen_ = true;
    if (greeted_) death_.NoteSent(Now());
    if (brain_) {
      Post(**brain_, collect);
    } else {
      HandBack();
    }
  }

  // The entity stays in its Place, and does nothing until it has a new actor. A character is
  // parked.
  void Fail(std::string cause) {
    if (std::exchange(failed_, true)) return;
    troupe_.Report(
        {.entity = id_, .consequence = "its actor is stopped", .cause = std::move(cause)});
    if (player_) Post(place_, msg::Attend{handle_, false});
    Unseat(Controller::Loss::kMoved);
    // The brain was to answer Collect.
    if (frozen_ && brain_) HandBack();
    brain_.reset();
  }

 private:
  Time Now() const { return troupe_.backstage.Now(); }
  EntityActor address() { return caf::actor_cast<EntityActor>(&self_); }
  bool IsCurrent(uint64_t login) const { return player_ && login == login_; }

  const BrainActor& brain() {
    if (!brain_) {
      brain_.emplace(SpawnBrain(troupe_.shared_from_this(),
                                {address(), id_, std::move(label_), &kind_, recollection_, seed_}));
    }
    return **brain_;
  }

  // Sends on whatever the last message has made ready.
  void Proceed() {
    if (failed_) return;
    for (std::string& cause : inhabitant_.TakeFaults())
      troupe_.Report({.entity = id_,
                      .consequence = "a command or a percept failed",
                      .cause = std::move(cause)});
    if (const uint64_t formed = inhabitant_.TakePerceptCount())
      troupe_.host.meter.Count(Counter::kPercepts, formed);
    unsaved_ |= inhabitant_.senses().TakeAltered();
    if (frozen_) return;
    // While a command is with the Place, the entity may be leaving it, and the next id is unknown.
    if (!inhabitant_.busy()) {
      if (player_ && !greeted_) Greet();
      if (std::exchange(unsaved_, false)) {
        Post(place_, msg::Save{handle_, EncodeInner()});
      }
    }
    if (const std::unique_ptr<Act> act = inhabitant_.TakeAct()) {
      Post(place_, msg::Perform{std::move(*act)});
    }
    if (player_) Tell(inhabitant_.TakeFrame());
    if (const std::optional<Time> due = inhabitant_.NextDue(); due && !std::exchange(waking_, true))
      self_.delayed_send(address(), std::max(*due - Now(), Millis(0)), ToEntity{msg::Wake{*due}});
  }

  void Greet() {
    greeted_ = true;
    player_->controller->Attached(std::make_shared<ActorBody>(address(), login_), login_,
                                  inhabitant_.log());
    inhabitant_.Connect(player_->text, player_->login == 0, Now());
    if (auto notice =
            death_.Take(*inhabitant_.senses().scene(), player_->login == 0, player_->text)) {
      Frame frame = inhabitant_.TakeFrame();
      frame.percepts.push_back(*std::move(notice));
      Tell(std::move(frame));
      unsaved_ = true;
    }
    for (v1::Command& command : std::exchange(player_->unanswered, {})) {
      inhabitant_.Submit(std::move(command), Now());
    }
  }

  void Tell(Frame frame) {
    if (frame.empty()) return;
    Meter& meter = troupe_.host.meter;
    if (const uint64_t lost = inhabitant_.TakeForgotten())
      meter.Count(Counter::kDroppedResults, lost);
    player_->controller->Deliver(std::move(frame));
  }

  void Unseat(Controller::Loss loss) {
    if (player_) std::exchange(player_, nullptr)->controller->Detached(loss);
    greeted_ = false;
    inhabitant_.Disconnect();
  }

  // Protobuf merges messages that are laid end to end.
  std::string EncodeInner() {
    v1::InnerState own;
    own.set_login(login_);
    *own.mutable_disposition() = inhabitant_.senses().disposition();
    death_.Save(own);
    return recollection_ + own.SerializeAsString();
  }

  void HandBack() { Post(place_, msg::Collected{{id_, EncodeInner(), inhabitant_.log()}}); }

  EntityActor::base& self_;
  Troupe& troupe_;
  const EntityId id_;
  const v1::Kind& kind_;
  // For the brain, which takes it.
  std::string label_;
  const bool thinks_;
  const uint64_t seed_;
  std::optional<Counted> counted_;

  // See InnerState.login, and msg::Recollected.
  uint64_t login_;
  std::string recollection_;
  DeathNotice death_;
  Inhabitant inhabitant_;
  bool unsaved_ = false;
  bool frozen_ = false;
  // A Wake is on its way.
  bool waking_ = false;
  bool failed_ = false;

  Handle handle_ = Handle::kNone;
  PlaceActor place_;
  std::optional<Owned<BrainActor>> brain_;
  std::unique_ptr<Attachment> player_;
  bool greeted_ = false;
};

}  // namespace

EntityActor SpawnEntity(const std::shared_ptr<Troupe>& troupe, effect::Awaken entity) {
  return troupe->backstage.system.spawn<Shell<EntityRole, ToEntity>, caf::lazy_init>(
      troupe, std::move(entity));
}

}  // namespace umwelt
