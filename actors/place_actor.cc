#include <algorithm>
#include <optional>
#include <variant>

#include "actors/alarm.h"
#include "actors/rules/place/supervisor.h"
#include "actors/shard_context.h"

namespace umwelt {
namespace {

// Each time is half a beat on average, so under strain creatures still think once in ten.
constexpr int kMaxPutOffForStrain = 20;

// Gives each message to the Place's rules, and carries out their effects.
class PlaceRole {
 public:
  struct Setup {
    const v1::Place* place;
    std::vector<v1::Row> rows;
  };

  PlaceRole(PlaceActor::base& self, const std::shared_ptr<Troupe>& troupe, Setup setup)
      : self_(self),
        troupe_(troupe),
        meter_(troupe->host.meter),
        id_(PlaceId(setup.place->key())),
        counted_(meter_, Gauge::kPlaces),
        supervisor_(
            troupe->tenancy, *setup.place,
            Mix(Mix(troupe->backstage.options.seed, troupe->tenancy.lease.epoch), Raw(id_))),
        unloaded_(std::move(setup.rows)) {}

  template <typename Message>
  void On(Message& message) {
    const Time now = troupe_->backstage.Now();
    if (unloaded_) CarryOut(supervisor_.Load(now, *std::exchange(unloaded_, std::nullopt)));
    CarryOut(supervisor_.Turn(now, [&](Place& place) { Take(place, message); }));

    // An alarm that rings too soon does no harm, and is cheaper than moving it.
    const std::optional<Time> due = supervisor_.NextDue();
    if (due && (!alarm_ || *due < *alarm_)) {
      alarm_ = due;
      SetAlarm(self_, std::max(*due - now, Millis(0)), static_cast<uint64_t>(MillisOf(*due)));
    }
  }

  // The supervisor has given up.
  void Fail(const std::string& cause) {
    troupe_->host.failed(troupe_->tenancy.lease, cause);
    self_.quit();
  }

 private:
  PlaceActor address() { return caf::actor_cast<PlaceActor>(&self_); }

  void Take(Place& place, const msg::Perform& perform) { place.Perform(perform.act); }
  void Take(Place& place, const msg::Save& save) { place.Save(save.entity, save.inner); }
  void Take(Place& place, const msg::Attend& attend) {
    place.Attend(attend.character, attend.attended);
  }
  void Take(Place& place, const msg::Collected& collected) { place.Collected(collected.remains); }
  void Take(Place& place, const msg::Receive& receive) { place.Receive(*receive.message); }
  void Take(Place& place, msg::Committed& committed) {
    place.Committed(std::move(committed.claimed));
  }
  void Take(Place& place, const msg::Oversee& oversee) { oversee.request(place); }
  void Take(Place& /*place*/, const msg::Behold& behold) {
    SendOnlyTo<EntityActor>(behold.observer, behold);
  }

  void Take(Place& place, msg::Arrive& arrive) {
    entities_.merge(arrive.actors);
    place.Arrive(arrive.traveller);
  }

  void Take(Place& place, const msg::Attach& attach) {
    place.Summon(attach.character, [this, attach](bool present) {
      if (present) SendOnlyTo<EntityActor>(attach.character, attach);
    });
  }

  void Take(Place& place, const msg::Wake& wake) {
    if (alarm_ == wake.due) alarm_.reset();
    const Backstage& backstage = troupe_->backstage;
    const bool overloaded = !thoughts_.expired() || troupe_->host.journal.Backlogged() ||
                            backstage.queued_thoughts >= backstage.options.max_queued_thoughts ||
                            backstage.Now() - wake.due > backstage.options.max_beat_delay;
    const bool giving_way = put_off_ < kMaxPutOffForStrain && backstage.options.strained();
    const std::optional<Place::BeatReport> beat = place.Wake(overloaded || giving_way);
    if (!beat) return;
    put_off_ = beat->skipped ? put_off_ + 1 : 0;
    meter_.Count(beat->skipped ? Counter::kBeatsSkipped : Counter::kBeats, 1);
    if (!beat->skipped) meter_.Observe(Timing::kBeatLateness, beat->lateness);
  }

  void CarryOut(Effects effects) {
    for (const auto& [counter, amount] : {std::pair(Counter::kStimuli, effects.stimuli),
                                          {Counter::kCrossings, effects.crossings},
                                          {Counter::kBirths, effects.births},
                                          {Counter::kDeaths, effects.deaths},
                                          {Counter::kDroppedBursts, effects.bursts_dropped}}) {
      if (amount > 0) meter_.Count(counter, amount);
    }
    for (const ScriptNote& note : effects.script_notes) meter_.ScriptNoted(note);
    for (const Fault& fault : effects.faults) troupe_->Report(fault);
    const int64_t thinkers = std::ranges::count_if(effects.list, [](const Effect& effect) {
      const auto* deliver = std::get_if<effect::Deliver>(&effect);
      return deliver != nullptr && deliver->batch.think;
    });
    std::shared_ptr<Thoughts> thoughts;
    if (thinkers > 0) {
      thoughts_ = thoughts = std::make_shared<Thoughts>(troupe_->backstage, meter_, thinkers);
    }
    for (Effect& effect : effects.list) std::visit([this](auto& each) { Do(each); }, effect);
  }

  void Do(effect::Awaken& awaken) {
    const EntityId id = awaken.id;
    // The Place has restarted. An old relay's last word could overtake a new one's first.
    if (awaken.relay && entities_.contains(id)) return;
    entities_[id] = awaken.relay
                        ? std::make_shared<Resident>(SpawnRelay(troupe_, std::move(awaken)))
                        : std::make_shared<Resident>(SpawnEntity(troupe_, std::move(awaken)));
  }

  void Do(effect::Deliver& deliver) {
    auto thoughts = deliver.batch.think ? thoughts_.lock() : nullptr;
    SendTo(deliver.to, msg::Perceive{std::move(deliver.batch), address(), std::move(thoughts)});
  }

  void Do(effect::Inform& inform) {
    SendOnlyTo<RelayActor>(
        inform.to, msg::Receive{std::make_shared<const v1::PlaceMessage>(std::move(inform.news))});
  }

  void Do(effect::Explain& explain) {
    const EntityId id = explain.id;
    SendOnlyTo<EntityActor>(id, msg::Explain{std::move(explain)});
  }

  void Do(const effect::Collect& collect) { SendTo(collect.id, msg::Collect{}); }
  void Do(const effect::Dismiss& dismiss) { entities_.erase(dismiss.id); }
  void Do(const effect::Reply& reply) { reply.call(); }

  void Do(effect::Commit& commit) {
    Journal::Committed committed;
    if (!commit.write.lazy) {
      // The journal may outlive the actor system, so it is given no actor's handle.
      committed = [troupe = std::weak_ptr(troupe_), id = id_](std::vector<v1::Row> claimed) {
        if (const auto alive = troupe.lock()) {
          Post(alive->places.at(id), msg::Committed{std::move(claimed)});
        }
      };
    }
    troupe_->host.journal.Submit(std::move(commit.write), std::move(committed));
  }

  void Do(effect::Send& send) {
    troupe_->host.link.Send(std::make_shared<const v1::PlaceMessage>(std::move(send.message)));
  }

  void Do(effect::HandOver& handover) {
    msg::Arrive arrive{std::move(handover.traveller)};
    for (const v1::Row& row : arrive.traveller.rows) {
      arrive.actors.insert(entities_.extract(EntityId{row.id()}));
    }
    Post(troupe_->places.at(handover.to), std::move(arrive));
  }

  template <typename Message>
  void SendTo(EntityId entity, Message message) {
    std::visit([&](const auto& actor) { Post(*actor, std::move(message)); },
               entities_.at(entity)->actor);
  }

  // For a message that only one sort of actor takes. An exit that is asleep has no actor to need
  // it.
  template <typename Actor, typename Message>
  void SendOnlyTo(EntityId entity, Message message) {
    const auto found = entities_.find(entity);
    const auto* actor =
        found == entities_.end() ? nullptr : std::get_if<Owned<Actor>>(&found->second->actor);
    if (actor != nullptr) Post(**actor, std::move(message));
  }

  PlaceActor::base& self_;
  const std::shared_ptr<Troupe> troupe_;
  Meter& meter_;
  const EntityId id_;
  const Counted counted_;

  Supervisor supervisor_;
  std::optional<std::vector<v1::Row>> unloaded_;
  std::map<EntityId, std::shared_ptr<Resident>> entities_;
  std::optional<Time> alarm_;
  // Of the last beat. While they last, the next is put off.
  std::weak_ptr<Thoughts> thoughts_;
  int put_off_ = 0;
};

ToPlace WakeFor(uint64_t due_ms) { return {msg::Wake{TimeOf(static_cast<int64_t>(due_ms))}}; }

}  // namespace

PlaceActor SpawnPlace(const std::shared_ptr<Troupe>& troupe, const v1::Place& place,
                      std::vector<v1::Row> rows) {
  return troupe->backstage.system
      .spawn<WithAlarm<Shell<PlaceRole, ToPlace>, WakeFor>, caf::lazy_init>(
          troupe, PlaceRole::Setup{&place, std::move(rows)});
}

}  // namespace umwelt
