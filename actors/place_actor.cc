#include <algorithm>
#include <set>
#include <variant>

#include "actors/rules/place/place.h"
#include "actors/troupe.h"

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
        place_(troupe->tenancy, *setup.place,
               Mix(Mix(troupe->backstage.options.seed, troupe->tenancy.lease.epoch), Raw(id_))),
        unloaded_(std::move(setup.rows)) {}

  template <typename Message>
  void On(Message& message) {
    const Time now = troupe_->backstage.Now();
    place_.Begin(now);
    if (unloaded_) place_.Load(*std::exchange(unloaded_, std::nullopt));
    Take(message);
    CarryOut(place_.End());

    // CAF's timers cannot be cancelled, so one is set only if none will ring in time.
    const std::optional<Time> due = place_.NextDue();
    if (due && (alarms_.empty() || *due < *alarms_.begin())) {
      alarms_.insert(*due);
      self_.delayed_send(address(), std::max(*due - now, Millis(0)), ToPlace{msg::Wake{*due}});
    }
  }

 private:
  PlaceActor address() { return caf::actor_cast<PlaceActor>(&self_); }

  void Take(const msg::Perform& perform) { place_.Perform(perform.act); }
  void Take(const msg::Save& save) { place_.Save(save.entity, save.inner); }
  void Take(const msg::Attend& attend) { place_.Attend(attend.character, attend.attended); }
  void Take(const msg::Collected& collected) { place_.Collected(collected.remains); }
  void Take(const msg::Receive& receive) { place_.Receive(*receive.message); }
  void Take(msg::Committed& committed) { place_.Committed(std::move(committed.claimed)); }
  void Take(const msg::Oversee& oversee) { oversee.request(place_); }
  void Take(const msg::Behold& behold) { SendOnlyTo<EntityActor>(behold.observer, behold); }

  void Take(msg::Arrive& arrive) {
    entities_.merge(arrive.actors);
    place_.Arrive(arrive.traveller);
  }

  void Take(const msg::Attach& attach) {
    place_.Summon(attach.character, [this, attach](bool present) {
      if (present) SendOnlyTo<EntityActor>(attach.character, attach);
    });
  }

  void Take(const msg::Wake& wake) {
    alarms_.erase(wake.due);
    const Backstage& backstage = troupe_->backstage;
    const bool overloaded = !thoughts_.expired() || troupe_->host.journal.Backlogged() ||
                            backstage.queued_thoughts >= backstage.options.max_queued_thoughts ||
                            backstage.Now() - wake.due > backstage.options.max_beat_delay;
    const bool giving_way = put_off_ < kMaxPutOffForStrain && backstage.options.strained();
    const std::optional<Place::BeatReport> beat = place_.Wake(overloaded || giving_way);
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

  Place place_;
  std::optional<std::vector<v1::Row>> unloaded_;
  std::map<EntityId, std::shared_ptr<Resident>> entities_;
  std::set<Time> alarms_;
  // Of the last beat. While they last, the next is put off.
  std::weak_ptr<Thoughts> thoughts_;
  int put_off_ = 0;
};

}  // namespace

PlaceActor SpawnPlace(const std::shared_ptr<Troupe>& troupe, const v1::Place& place,
                      std::vector<v1::Row> rows) {
  return troupe->backstage.system.spawn<Shell<PlaceRole, ToPlace>, caf::lazy_init>(
      troupe, PlaceRole::Setup{&place, std::move(rows)});
}

}  // namespace umwelt
