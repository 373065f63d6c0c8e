#include <algorithm>
#include <optional>
#include <variant>

#include "actors/alarm.h"
#include "actors/rules/core/prefetch.h"
#include "actors/rules/place/supervisor.h"
#include "actors/shard_context.h"

namespace umwelt {
namespace {

// A deferral averages half a beat, so while commands wait creatures think on one beat in ten.
constexpr int kMaxDeferralsForCommands = 20;
// The part of an actor that a sender touches. This affects only speed.
constexpr size_t kActorHeadBytes = 512;

// Gives each message to the Place's rules, and carries out their effects.
class PlaceHandler {
 public:
  struct Setup {
    const v1::Place* place;
    std::vector<v1::Row> rows;
  };

  PlaceHandler(PlaceActor::base& self, const std::shared_ptr<ShardContext>& shard, Setup setup)
      : self_(self),
        shard_(shard),
        meter_(shard->host.meter),
        id_(PlaceId(setup.place->key())),
        gauge_(meter_, Gauge::kPlaces),
        supervisor_(shard->shard_lease, *setup.place, Mix(shard->seed, Raw(id_))),
        rows_to_load_(std::move(setup.rows)) {}

  template <typename Message>
  void On(Message& message) {
    Prefetch(this, sizeof(*this));
    const Time now = shard_->node.Now();
    if (rows_to_load_) CarryOut(supervisor_.Load(now, *std::exchange(rows_to_load_, std::nullopt)));
    CarryOut(supervisor_.Turn(now, [&](Place& place) { Dispatch(place, message); }));

    // An early alarm is harmless, and costs less than rescheduling it.
    const std::optional<Time> due = supervisor_.NextDue();
    if (due && (!alarm_ || *due < *alarm_)) {
      alarm_ = due;
      SetAlarm(self_, std::max(*due - now, Millis(0)), static_cast<uint64_t>(MillisOf(*due)));
    }
  }

  // The supervisor has given up.
  void Fail(const std::string& cause) {
    shard_->host.failed(shard_->fence, cause);
    self_.quit();
  }

 private:
  PlaceActor address() { return caf::actor_cast<PlaceActor>(&self_); }

  void Dispatch(Place& place, const msg::Execute& execute) { place.Execute(execute.command); }
  void Dispatch(Place& place, const msg::SteerEntity& message) {
    place.Steer(message.entity, message.steer->Take());
  }
  void Dispatch(Place& place, const msg::RequestStride& ask) { place.RequestStride(ask.when); }
  void Dispatch(Place& place, const msg::Save& save) { place.Save(save.entity, save.inner); }
  void Dispatch(Place& place, const msg::BrainNews& told) { place.Hear(told.creature, told.news); }
  void Dispatch(Place& place, const msg::SetConnected& message) {
    place.SetConnected(message.character, message.connected);
  }
  void Dispatch(Place& place, const msg::StateCollected& collected) {
    place.StateCollected(collected.collected);
  }
  void Dispatch(Place& place, const msg::Receive& receive) {
    place.Receive(*shard_->ids.In(receive.message));
  }
  void Dispatch(Place& place, msg::Committed& committed) {
    shard_->ids.In(committed.claimed);
    place.Committed(std::move(committed.claimed));
  }
  void Dispatch(Place& place, const msg::RunInPlace& run) { run.request(place); }
  void Dispatch(Place& /*place*/, const msg::ReadSenses& read) {
    SendOnlyTo<EntityActor>(read.observer, read);
  }

  void Dispatch(Place& place, msg::Arrive& arrive) {
    entities_.merge(arrive.actors);
    place.Arrive(arrive.traveller);
  }

  void Dispatch(Place& place, const msg::Attach& attach) {
    place.BringIn(attach.character, [this, attach](bool present) {
      if (present) SendOnlyTo<EntityActor>(attach.character, attach);
    });
  }

  void Dispatch(Place& place, const msg::Wake& wake) {
    if (alarm_ == wake.due) alarm_.reset();
    const NodeContext& node = shard_->node;
    const bool overloaded = !thoughts_.expired() || shard_->host.journal.Backlogged() ||
                            node.queued_thoughts >= node.options.max_queued_thoughts ||
                            node.Now() - wake.due > node.options.max_beat_delay;
    const bool yielding = deferrals_ < kMaxDeferralsForCommands && node.options.commands_waiting();
    const std::optional<Place::BeatReport> beat = place.Wake(overloaded || yielding);
    if (!beat) return;
    deferrals_ = beat->skipped ? deferrals_ + 1 : 0;
    meter_.Count(beat->skipped ? Counter::kBeatsSkipped : Counter::kBeats, 1);
    if (!beat->skipped) meter_.Observe(Timing::kBeatLateness, beat->lateness);
  }

  void CarryOut(Effects effects) {
    for (const auto& [counter, amount] : {std::pair(Counter::kStimuli, effects.stimuli),
                                          {Counter::kCrossings, effects.crossings},
                                          {Counter::kBirths, effects.births},
                                          {Counter::kDeaths, effects.deaths},
                                          {Counter::kLetters, effects.letters},
                                          {Counter::kDroppedBursts, effects.bursts_dropped}}) {
      if (amount > 0) meter_.Count(counter, amount);
    }
    for (const ScriptNote& note : effects.script_notes) meter_.ScriptNoted(note);
    for (const v1::ChronicleEntry& entry : effects.chronicled) meter_.Chronicled(entry);
    for (const Fault& fault : effects.faults) shard_->Report(fault);
    const int64_t thinkers = std::ranges::count_if(effects.list, [](const Effect& effect) {
      const auto* deliver = std::get_if<effect::Deliver>(&effect);
      return deliver != nullptr && deliver->batch.think;
    });
    std::shared_ptr<QueuedThoughts> thoughts;
    if (thinkers > 0) {
      FetchReceivers(effects);
      thoughts_ = thoughts = std::make_shared<QueuedThoughts>(shard_->node, meter_, thinkers);
    }
    for (Effect& effect : effects.list) std::visit([this](auto& each) { Do(each); }, effect);
  }

  // On a beat each is a chain of cache misses, and in a loop of their own those overlap.
  void FetchReceivers(const Effects& effects) const {
    for (const Effect& effect : effects.list) {
      const auto* deliver = std::get_if<effect::Deliver>(&effect);
      const auto found = deliver != nullptr ? entities_.find(deliver->to) : entities_.end();
      if (found == entities_.end()) continue;
      if (const auto* actor = std::get_if<OwnedActor<EntityActor>>(&found->second->actor))
        Prefetch(caf::actor_cast<caf::actor_control_block*>(**actor), kActorHeadBytes);
    }
  }

  void Do(effect::StartActors& start) {
    const EntityId id = start.id;
    // After a restart the relay is kept, or its last message could overtake a new relay's first.
    if (start.relay && entities_.contains(id)) return;
    entities_[id] = start.relay
                        ? std::make_shared<ChildActor>(SpawnRelay(shard_, std::move(start)))
                        : std::make_shared<ChildActor>(SpawnEntity(shard_, std::move(start)));
  }

  void Do(effect::Deliver& deliver) {
    auto thoughts = deliver.batch.think ? thoughts_.lock() : nullptr;
    SendTo(deliver.to, msg::Perceive{std::move(deliver.batch), address(), std::move(thoughts)});
  }

  void Do(effect::NotifyRelay& notify) {
    SendOnlyTo<RelayActor>(
        notify.to, msg::Receive{std::make_shared<const v1::PlaceMessage>(std::move(notify.news))});
  }

  void Do(effect::Explain& explain) {
    const EntityId id = explain.id;
    SendOnlyTo<EntityActor>(id, msg::Explain{std::move(explain)});
  }

  void Do(const effect::CollectState& collect) { SendTo(collect.id, msg::CollectState{}); }
  void Do(const effect::Reply& reply) { reply.call(); }

  void Do(effect::StopActors& stop) {
    if (stop.relocation) {
      shard_->ids.Out(*stop.relocation);
      SendOnlyTo<EntityActor>(stop.id, msg::Relocated{*std::move(stop.relocation)});
    }
    entities_.erase(stop.id);
  }

  void Do(effect::Commit& commit) {
    Journal::Committed committed;
    if (!commit.write.lazy) {
      // The journal may outlive the actor system, so it is given no actor's handle.
      committed = [shard = std::weak_ptr(shard_), id = id_](std::vector<v1::Row> claimed) {
        if (const auto alive = shard.lock()) {
          Post(alive->places.at(id), msg::Committed{std::move(claimed)});
        }
      };
    }
    shard_->ids.Out(commit.write);
    shard_->host.journal.Submit(std::move(commit.write), std::move(committed));
  }

  void Do(effect::Send& send) { shard_->Send(std::move(send.message)); }
  void Do(const effect::Tell& tell) { SendOnlyTo<EntityActor>(tell.to, msg::Tell{tell}); }
  void Do(const effect::Announce& announce) { shard_->host.announce(announce.line); }

  void Do(effect::HandOver& handover) {
    msg::Arrive arrive{std::move(handover.traveller)};
    for (const v1::Row& row : arrive.traveller.rows) {
      arrive.actors.insert(entities_.extract(EntityId{row.id()}));
    }
    Post(shard_->places.at(handover.to), std::move(arrive));
  }

  template <typename Message>
  void SendTo(EntityId entity, Message message) {
    std::visit([&](const auto& actor) { Post(*actor, std::move(message)); },
               entities_.at(entity)->actor);
  }

  // For a message that only one type of actor takes. It is dropped if there is no such actor, as
  // for an exit whose actor has not been started.
  template <typename Actor, typename Message>
  void SendOnlyTo(EntityId entity, Message message) {
    const auto found = entities_.find(entity);
    const auto* actor =
        found == entities_.end() ? nullptr : std::get_if<OwnedActor<Actor>>(&found->second->actor);
    if (actor != nullptr) Post(**actor, std::move(message));
  }

  PlaceActor::base& self_;
  const std::shared_ptr<ShardContext> shard_;
  Meter& meter_;
  const EntityId id_;
  const GaugeGuard gauge_;

  Supervisor supervisor_;
  std::optional<std::vector<v1::Row>> rows_to_load_;
  std::map<EntityId, std::shared_ptr<ChildActor>> entities_;
  std::optional<Time> alarm_;
  // Those of the last beat. The next beat is deferred until they are done.
  std::weak_ptr<QueuedThoughts> thoughts_;
  int deferrals_ = 0;
};

ToPlace WakeFor(uint64_t due_ms) { return {msg::Wake{TimeOf(static_cast<int64_t>(due_ms))}}; }

}  // namespace

PlaceActor SpawnPlace(const std::shared_ptr<ShardContext>& shard, const v1::Place& place,
                      std::vector<v1::Row> rows) {
  return shard->node.Spawn<WithAlarm<HandlerActor<PlaceHandler, ToPlace>, WakeFor>>(
      shard, PlaceHandler::Setup{&place, std::move(rows)});
}

}  // namespace umwelt
