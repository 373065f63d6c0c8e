#include <algorithm>
#include <mutex>

#include "actors/rules/entity/sensing_entity.h"
#include "actors/rules/percepts/death_notice.h"
#include "actors/shard_context.h"

namespace umwelt {
namespace {

class LocalCommandSink final : public CommandSink {
 public:
  LocalCommandSink(EntityActor actor, uint64_t login) : actor_(std::move(actor)), login_(login) {}

  void Submit(v1::Command command) override {
    const std::scoped_lock lock(mutex_);
    steers_.Break();
    Post(actor_, msg::Submit{login_, std::move(command)});
  }
  void Steer(const v1::Steer& steer) override {
    const std::scoped_lock lock(mutex_);
    if (auto pending = steers_.Offer(steer)) Post(actor_, msg::Steer{login_, std::move(pending)});
  }
  void Acknowledge(uint64_t command_id) override {
    Post(actor_, msg::Acknowledge{login_, command_id});
  }
  void Release() override { Post(actor_, msg::Release{login_}); }

 private:
  const EntityActor actor_;
  const uint64_t login_;
  std::mutex mutex_;
  SteerMerger steers_;
};

// What only an entity with a client needs: a character's player, or a creature's driver.
struct AttachedPlayer : AttachParams {
  // The latest steer, until a command follows it. It goes with the character into the next Place.
  std::optional<v1::Steer> steer;
  SteerMerger steers;
  // See RuntimeOptions::commit_logins.
  enum class Login { kUnsaved, kSaving, kSaved } saved = Login::kSaved;
};

// The Place has set aside any entity whose state cannot be decoded.
v1::InnerState DecodeInner(const effect::StartActors& entity) {
  v1::InnerState inner;
  inner.ParseFromString(entity.state.inner());
  return inner;
}

// Stands between a Place and a controller, which is a brain or a client.
class EntityHandler {
 public:
  EntityHandler(EntityActor::base& self, const std::shared_ptr<ShardContext>& shard,
                const effect::StartActors& entity)
      : EntityHandler(self, *shard, entity, DecodeInner(entity)) {}

  EntityHandler(EntityActor::base& self, ShardContext& shard, const effect::StartActors& entity,
                v1::InnerState inner)
      : self_(self),
        shard_(shard),
        id_(entity.id),
        kind_(*entity.kind),
        label_(LabelOf(kind_, entity.state)),
        thinks_(kind_.has_brain() && !entity.state.has_character()),
        seed_(entity.seed),
        login_(inner.login()),
        death_(entity.state.character(), inner),
        rules_(shard.host.world, kind_, entity.state, inner.disposition(), Raw(entity.id)) {
    inner.clear_login();
    inner.clear_disposition();
    inner.clear_death_sent_ms();
    inner.clear_death_known_ms();
    brain_state_ = inner.SerializeAsString();
    if (kind_.creature() && !entity.state.has_character()) {
      gauge_.emplace(shard.host.meter, Gauge::kCreatures);
    }
  }
  EntityHandler(const EntityHandler&) = delete;
  EntityHandler& operator=(const EntityHandler&) = delete;

  ~EntityHandler() {
    if (player_ && frozen_) SendLastFrame(false);
    DetachPlayer(Controller::DetachReason::kMoved);
  }

  void On(msg::Perceive& perceive) {
    const bool moved = std::exchange(handle_, perceive.batch.self) != perceive.batch.self ||
                       place_ != perceive.place;
    place_ = std::move(perceive.place);
    if (failed_) return;
    rules_.Receive(perceive.batch, Now());
    if (moved && player_) {
      Post(place_, msg::SetConnected{handle_, true});
      player_->steers.Break();
      SendSteer();
    }
    // A brain learns how its last command went before it gives another.
    if (perceive.batch.think && !frozen_ && !rules_.busy()) {
      Post(brain(), msg::Think{rules_.TakeBrainInput(), std::move(perceive.thoughts)});
    }
    SendPending();
  }

  void On(const msg::Attach& attach) {
    if (frozen_ || failed_) return;
    AttachParams params = attach.request->Take();
    if (params.login != 0 && params.login < login_) {
      params.controller->Detached(Controller::DetachReason::kReplaced);
      return;
    }
    // That ends the steering of the stream that is replaced.
    if (player_) Post(place_, msg::SetConnected{handle_, false});
    DetachPlayer(Controller::DetachReason::kReplaced);
    // The login number may be soft state, so it is taken from the clock to stay unique after a
    // crash.
    const uint64_t fresh = std::max<uint64_t>(login_ + 1, MillisOf(Now()));
    login_ = params.login != 0 ? params.login : fresh;
    player_ = std::make_unique<AttachedPlayer>(AttachedPlayer{std::move(params), {}, {}});
    if (player_->login == 0 && shard_.node.options.commit_logins) player_->saved = kUnsaved;
    Post(place_, msg::SetConnected{handle_, true});
    SendPending();
  }

  void On(const msg::LoginSaved& saved) {
    if (!IsCurrent(saved.login)) return;
    player_->saved = kSaved;
    SendPending();
  }

  void On(msg::Explain& explain) {
    effect::Explain& request = explain.request;
    if (!failed_) rules_.senses().Explain(request.about, request.report);
    if (thinks_ && !frozen_ && !failed_) {
      Post(brain(), std::move(explain));
    } else {
      request.done(std::move(request.report));
    }
  }

  void On(const msg::Tell& tell) {
    if (failed_) return;
    tell.told.percept != nullptr ? rules_.Tell(*tell.told.percept, Now())
                                 : rules_.Tell(*tell.told.character);
    SendPending();
  }

  void On(const msg::Wake& /*wake*/) {
    wake_scheduled_ = false;
    if (!frozen_ && !failed_) rules_.Advance(Now());
    SendPending();
  }

  void On(const msg::ReadSenses& message) {
    if (!failed_) message.read(rules_.senses(), Now());
  }

  void On(msg::Submit& submit) {
    if (!IsCurrent(submit.login) || frozen_) return;
    unsaved_ |= death_.NoteCommand();
    player_->steer.reset();
    rules_.Submit(std::move(submit.command), Now());
    SendPending();
  }

  void On(const msg::Steer& message) {
    if (!IsCurrent(message.login)) return;
    player_->steer = message.steer->Take();
    rules_.NoteInput(Now());
    SendSteer();
  }

  void On(const msg::Acknowledge& acknowledge) {
    if (IsCurrent(acknowledge.login)) rules_.Acknowledge(acknowledge.command_id);
  }

  void On(const msg::Release& release) {
    if (!IsCurrent(release.login)) return;
    DetachPlayer(Controller::DetachReason::kMoved);
    Post(place_, msg::SetConnected{handle_, false});
  }

  void On(const msg::Relocated& relocated) {
    if (!player_) return;
    SendLastFrame(true);
    std::exchange(player_, nullptr)->controller->Relocated(relocated.relocation);
  }

  void On(msg::Decided& decided) {
    if (frozen_ || failed_) return;
    rules_.Decide(std::move(decided.order), std::move(decided.brain_intent), Now());
    SendPending();
  }

  void On(msg::BrainNews& news) {
    news.creature = handle_;
    Post(place_, std::move(news));
  }

  void On(msg::BrainSaved& saved) {
    brain_state_ = std::move(saved.state);
    unsaved_ = true;
    if (saved.final) ReturnState();
    SendPending();
  }

  void On(msg::BrainFailed& brain) { Fail(std::move(brain.cause)); }

  void On(const msg::CollectState& collect) {
    frozen_ = true;
    if (attach_confirmed_) death_.NoteSent(Now());
    if (brain_) {
      Post(**brain_, collect);
    } else {
      ReturnState();
    }
  }

  // The entity stays in its Place, and does nothing until it has a new actor. A character is
  // parked.
  void Fail(std::string cause) {
    if (std::exchange(failed_, true)) return;
    shard_.Report(
        {.entity = id_, .consequence = "its actor is stopped", .cause = std::move(cause)});
    if (player_) Post(place_, msg::SetConnected{handle_, false});
    DetachPlayer(Controller::DetachReason::kMoved);
    // The brain will no longer answer CollectState.
    if (frozen_ && brain_) ReturnState();
    brain_.reset();
  }

 private:
  using enum AttachedPlayer::Login;

  Time Now() const { return shard_.node.Now(); }
  EntityActor address() { return caf::actor_cast<EntityActor>(&self_); }
  bool IsCurrent(uint64_t login) const { return player_ && login == login_; }

  const BrainActor& brain() {
    if (!brain_) {
      brain_.emplace(SpawnBrain(shard_.shared_from_this(),
                                {address(), id_, std::move(label_), &kind_, brain_state_, seed_}));
    }
    return **brain_;
  }

  // Sends whatever output the last message has produced.
  void SendPending() {
    if (failed_) return;
    for (std::string& cause : rules_.TakeFaults())
      shard_.Report({.entity = id_,
                     .consequence = "a command or a percept failed",
                     .cause = std::move(cause)});
    if (const uint64_t formed = rules_.TakePerceptCount())
      shard_.host.meter.Count(Counter::kPercepts, formed);
    unsaved_ |= rules_.senses().TakeDispositionChanged();
    if (frozen_) return;
    if (const std::optional<Time> when = rules_.senses().TakeWantedStride())
      Post(place_, msg::RequestStride{*when});
    // While a command is with the Place, the entity may be leaving it, and the next id is unknown.
    if (!rules_.busy()) {
      if (player_ && player_->saved == kUnsaved) CommitLogin();
      if (player_ && player_->saved == kSaved && !attach_confirmed_) ConfirmAttach();
      if (std::exchange(unsaved_, false)) {
        Post(place_, msg::Save{handle_, EncodeInner()});
      }
    }
    if (const std::unique_ptr<ResolvedCommand> command = rules_.TakeCommand()) {
      if (player_) player_->steers.Break();
      Post(place_, msg::Execute{std::move(*command)});
    }
    if (player_) SendFrame(rules_.TakeFrame());
    if (const std::optional<Time> due = rules_.NextDue();
        due && !std::exchange(wake_scheduled_, true))
      self_.delayed_send(address(), std::max(*due - Now(), Millis(0)), ToEntity{msg::Wake{*due}});
  }

  // A frozen entity's session sends the steer again, to the character's next actor.
  void SendSteer() {
    const std::optional<v1::Steer>& steer = player_->steer;
    if (!steer || frozen_) return;
    if (auto pending = player_->steers.Offer(*steer))
      Post(place_, msg::SteerEntity{handle_, std::move(pending)});
  }

  void CommitLogin() {
    player_->saved = kSaving;
    const auto saved = [entity = address(), login = login_] {
      Post(entity, msg::LoginSaved{login});
    };
    Post(place_, msg::RunInPlace{[saved, handle = handle_, inner = EncodeInner()](Place& place) {
           place.Save(handle, inner, Durability::kHard);
           place.WhenDurable(saved);
         }});
  }

  void ConfirmAttach() {
    attach_confirmed_ = true;
    rules_.Recall(std::exchange(player_->answered, {}));
    player_->controller->Attached(std::make_shared<LocalCommandSink>(address(), login_), login_,
                                  rules_.log());
    const auto continuation = std::exchange(player_->continuation, nullptr);
    if (continuation == nullptr || !rules_.Continue(player_->percepts, *continuation, Now()))
      rules_.Connect(player_->percepts, player_->login == 0, Now());
    if (auto notice =
            death_.Take(*rules_.senses().scene(), player_->login == 0, player_->percepts.text)) {
      Frame frame = rules_.TakeFrame();
      frame.percepts.push_back(*std::move(notice));
      SendFrame(std::move(frame));
      unsaved_ = true;
    }
    for (v1::Command& command : std::exchange(player_->unanswered, {})) {
      rules_.Submit(std::move(command), Now());
    }
  }

  void SendLastFrame(bool left_place) {
    Frame frame = rules_.TakeFrame(true);
    if (!failed_) frame.continuation = rules_.SaveForNextActor(left_place, Now());
    SendFrame(std::move(frame));
  }

  void SendFrame(Frame frame) {
    if (frame.empty()) return;
    Meter& meter = shard_.host.meter;
    if (const uint64_t lost = rules_.TakeDroppedResults())
      meter.Count(Counter::kDroppedResults, lost);
    player_->controller->Deliver(std::move(frame));
  }

  void DetachPlayer(Controller::DetachReason reason) {
    if (player_) std::exchange(player_, nullptr)->controller->Detached(reason);
    attach_confirmed_ = false;
    rules_.Disconnect();
  }

  // Protobuf merges concatenated messages.
  std::string EncodeInner() {
    v1::InnerState own;
    own.set_login(login_);
    *own.mutable_disposition() = rules_.senses().disposition();
    death_.Save(own);
    return brain_state_ + own.SerializeAsString();
  }

  void ReturnState() { Post(place_, msg::StateCollected{{id_, EncodeInner(), rules_.log()}}); }

  EntityActor::base& self_;
  ShardContext& shard_;
  const EntityId id_;
  const v1::Kind& kind_;
  // Moved to the brain when that is spawned.
  std::string label_;
  const bool thinks_;
  const uint64_t seed_;
  std::optional<GaugeGuard> gauge_;

  // See InnerState.login, and msg::BrainSaved.
  uint64_t login_;
  std::string brain_state_;
  DeathNotice death_;
  SensingEntity rules_;
  bool unsaved_ = false;
  bool frozen_ = false;
  // A Wake is on its way.
  bool wake_scheduled_ = false;
  bool failed_ = false;

  Handle handle_ = Handle::kNone;
  PlaceActor place_;
  std::optional<OwnedActor<BrainActor>> brain_;
  std::unique_ptr<AttachedPlayer> player_;
  bool attach_confirmed_ = false;
};

}  // namespace

EntityActor SpawnEntity(const std::shared_ptr<ShardContext>& shard, effect::StartActors entity) {
  return shard->node.Spawn<HandlerActor<EntityHandler, ToEntity>>(shard, std::move(entity));
}

}  // namespace umwelt
