#include "actors/rules/place/place.h"

#include <algorithm>
#include <utility>

#include "actors/rules/core/command_log.h"
#include "actors/rules/place/context/ambience.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/place/life/life.h"
#include "actors/rules/place/exits/relay_ends.h"
#include "actors/rules/scripting/reactions.h"

namespace umwelt {
namespace {

suspect::Command SuspectOf(const Containment& contents, const Entity& actor, const Act& act) {
  if (!actor.player()) return {actor.id};
  uint64_t content = Mix(StableHash(act.verb->name), StableHash(act.words));
  const auto add = [&](const Operand& operand) {
    const Entity* entity = contents.Find(operand.handle);
    if (entity != nullptr) content = Mix(content, Raw(entity->id));
  };
  std::ranges::for_each(act.objects, add);
  if (act.target) add(*act.target);
  return {actor.id, act.command_id, content};
}

}  // namespace

Place::Place(Tenancy& tenancy, const v1::Place& place, uint64_t seed, Snapshot& snapshot,
             const Quarantine& quarantine)
    : site_(tenancy, place, seed),
      collector_(site_),
      travel_(site_, collector_),
      umpire_(site_, travel_),
      snapshot_(snapshot),
      quarantine_(quarantine),
      phase_(site_.random.Below(site_.world.settings().beat_ms())) {}

void Place::Begin(Time now) {
  site_.now = now;
  suspect_ = paused_ ? Suspect(suspect::Unrepeatable()) : suspect::Unknown();
  committed_ = false;
}

Effects Place::End() {
  if (!paused_) scripting::FinishTurn(site_, travel_);
  DescribeChanges();
  site_.ledger.CommitHard();
  site_.dispatcher.Settle(site_.now, std::exchange(pace_, Dispatcher::Pace::kRoutine));
  ArmBeat();
  ArmCheckpoint();
  if (when_paused_ && collector_.idle() && site_.ledger.settled()) {
    site_.dispatcher.Flush(site_.now);
    Reply(std::exchange(when_paused_, {}));
  }
  site_.ledger.EndTurn(snapshot_);
  collector_.EndTurn();
  started_ = true;
  return std::exchange(site_.effects, {});
}

std::optional<Time> Place::NextDue() const {
  std::optional<Time> next;
  if (paused_) return next;
  for (const std::optional<Time> due : {site_.timers.Next(), site_.dispatcher.due(), beat_due_}) {
    if (due && (!next || *due < *next)) next = due;
  }
  return next;
}

std::optional<Place::BeatReport> Place::Wake(bool overloaded) {
  if (paused_) return std::nullopt;
  RunTimers();
  if (!beat_due_ || *beat_due_ > site_.now) return std::nullopt;

  const BeatReport report{site_.now - beat_owed_.value_or(*beat_due_), overloaded};
  if (overloaded) {
    // At a random time, so that every Place loses as many beats as any other.
    beat_owed_ = beat_owed_.value_or(*beat_due_);
    beat_due_ = site_.now + Millis(1 + site_.random.Below(site_.world.settings().beat_ms()));
  } else {
    site_.dispatcher.Beat();
    beat_owed_.reset();
    beat_due_.reset();
  }
  return report;
}

void Place::Perform(const Act& act) {
  Entity* actor = site_.contents.Find(act.actor);
  if (paused_ || actor == nullptr) return;
  if (actor->player()) {
    pace_ = Dispatcher::Pace::kPrompt;
    // Its log keeps a restart from having the command carried out again.
    site_.ledger.Note(actor->id);
  }
  const suspect::Command command = SuspectOf(site_.contents, *actor, act);
  suspect_ = command;
  if (quarantine_.Has(command, site_.now)) return Fail(*actor, act);
  umpire_.Perform(act);
}

void Place::Collected(const Remains& remains) {
  suspect_ = suspect::Unrepeatable();
  collector_.Collected(remains);
}

void Place::Arrive(const Traveller& traveller) {
  // No other Place has it now, so it must outlast a fault in this turn.
  for (const v1::Row& row : traveller.rows) snapshot_.Put(row);
  travel_.Arrive(traveller);
}

void Place::Committed(std::vector<v1::Row> claimed) {
  committed_ = true;
  for (const v1::Row& row : claimed) snapshot_.Put(row);
  site_.ledger.Committed(SetAsideDamaged(std::move(claimed)));
}

void Place::Save(Handle entity, const std::string& inner) {
  Entity* saved = site_.contents.Find(entity);
  if (saved == nullptr) return;
  saved->state.set_inner(inner);
  site_.ledger.Touch(saved->id, Durability::kSoft);
}

void Place::Attend(Handle character, bool attended) {
  if (const Entity* found = site_.contents.Find(character)) travel_.Attend(*found, attended);
}

void Place::Receive(const v1::PlaceMessage& message) {
  if (paused_) return;
  const EntityId from{message.from()};
  const auto answer = [&](v1::Outcome outcome, v1::Glimpse glimpse = {}) {
    v1::PlaceMessage reply;
    *reply.mutable_glimpse() = std::move(glimpse);
    reply.set_hard(message.hard());
    *reply.mutable_asker() = message.asker();
    reply.set_answer(outcome);
    site_.SendWhenDurable(from, std::move(reply));
  };
  pace_ = Dispatcher::Pace::kPrompt;
  switch (message.body_case()) {
    case v1::PlaceMessage::kArrival:
      return travel_.Claim(EntityId{message.arrival().entity()}, false, {});
    case v1::PlaceMessage::kRoomQuery:
      return answer(travel_.Reserve(message.room_query()));
    case v1::PlaceMessage::kDoorRequest:
      return answer(ReceiveDoorRequest(site_, message.asker(), message.door_request()));
    case v1::PlaceMessage::kAnswer:
      if (const Entity* asker = site_.contents.Find(EntityId{message.asker().actor()}))
        suspect_ = suspect::Command{asker->id, asker->player() ? message.asker().command_id() : 0};
      return umpire_.Answered(message);
    case v1::PlaceMessage::kDoorQuery:
      return AnnounceDoor(site_, message.door_query().door());
    case v1::PlaceMessage::kDoorNews:
      return ReceiveDoorNews(site_, message.door_news());
    case v1::PlaceMessage::kRelayed:
    case v1::PlaceMessage::kPartNews:
      return ReceiveFromRelay(site_, message);
    case v1::PlaceMessage::kSignal:
      return Broadcast(site_, message.signal(), nullptr);
    case v1::PlaceMessage::kGlimpseQuery:
      return answer(v1::OUTCOME_OK, GlimpseFrom(site_, from));
    case v1::PlaceMessage::kSeed:
      return ReceiveSeed(site_, message.seed());
    case v1::PlaceMessage::kResend:
      return Resend(site_, message);
    case v1::PlaceMessage::BODY_NOT_SET:
      return;
  }
}

void Place::Summon(EntityId character, std::function<void(bool present)> done) {
  if (catching_up_) {
    // Its new actor would tell of results that are not yet committed.
    return site_.ledger.AfterCommits(
        [this, character, done = std::move(done)] { Summon(character, done); });
  }
  auto tell = [this, character, done = std::move(done)] {
    done(!paused_ && site_.contents.Find(character) != nullptr);
  };
  if (paused_ || site_.contents.Find(character) != nullptr) {
    Reply(std::move(tell));
  } else {
    travel_.Claim(character, true, std::move(tell));
  }
}

void Place::Inspect(EntityId subject, const std::string& about,
                    std::function<void(Ruling<v1::InspectResponse>)> done) {
  const Ruling<v1::InspectResponse> ruling = umwelt::Inspect(site_, subject);
  const Entity* entity = site_.contents.Find(subject);
  if (entity != nullptr && (!entity->kind->senses().empty() || entity->kind->has_brain())) {
    site_.effects.Add(
        effect::Explain{subject, about, std::get<v1::InspectResponse>(ruling), std::move(done)});
  } else {
    Reply([ruling, done = std::move(done)] { done(ruling); });
  }
}

template <typename Response>
void Place::ReplyWhenDurable(Ruling<Response> ruling, std::function<void(Ruling<Response>)> done) {
  pace_ = Dispatcher::Pace::kPrompt;
  WhenDurable([ruling = std::move(ruling), done = std::move(done)] { done(ruling); });
}

void Place::Emit(EntityId where, const v1::EmitRequest& request,
                 std::function<void(Ruling<v1::EmitResponse>)> done) {
  ReplyWhenDurable(
      paused_ ? Objection{Objection::Cause::kAbsent} : umwelt::Emit(site_, where, request),
      std::move(done));
}

void Place::Spawn(const v1::Kind& kind, EntityId into, unsigned count,
                  std::function<void(Ruling<v1::SpawnResponse>)> done) {
  ReplyWhenDurable(
      paused_ ? Objection{Objection::Cause::kAbsent} : umwelt::Spawn(site_, kind, into, count),
      std::move(done));
}

void Place::Mute(EntityId character, const v1::MuteOrder& order,
                 std::function<void(Ruling<Obeyed>)> done) {
  ReplyWhenDurable(
      paused_ ? Objection{Objection::Cause::kAbsent} : umwelt::Mute(site_, character, order),
      std::move(done));
}

void Place::Teleport(EntityId subject, const v1::Place& to,
                     std::function<void(Ruling<Obeyed>)> done) {
  Entity* entity = paused_ ? nullptr : site_.contents.Find(subject);
  if (entity == nullptr) {
    ReplyWhenDurable<Obeyed>(Objection{Objection::Cause::kAbsent}, std::move(done));
  } else if (entity->kind->creature()) {
    travel_.Teleport(*entity, to, [done = std::move(done)] { done(Obeyed()); });
  } else {
    ReplyWhenDurable(TeleportThing(site_, *entity, to), std::move(done));
  }
}

void Place::Park(EntityId character, std::function<void(Ruling<Obeyed>)> done) {
  Entity* entity = paused_ ? nullptr : site_.contents.Find(character);
  if (entity == nullptr) {
    ReplyWhenDurable<Obeyed>(Objection{Objection::Cause::kAbsent}, std::move(done));
  } else {
    travel_.Park(*entity, [done = std::move(done)] { done(Obeyed()); });
  }
}

void Place::WhenDurable(std::function<void()> done) {
  site_.ledger.AfterCommits([this, done = std::move(done)] { Reply(done); });
}

void Place::Pause(std::function<void()> done) {
  paused_ = true;
  suspect_ = suspect::Unrepeatable();
  when_paused_ = std::move(done);
}

void Place::Stop(std::function<void()> done) {
  for (const auto& [visit, entity] : site_.contents.all()) {
    if (IsActor(*entity.kind) && entity.exit == nullptr)
      site_.ledger.Touch(entity.id, Durability::kSoft);
  }
  collector_.Collect(site_.ledger.TakeUnsaved(), [this, done = std::move(done)](auto rows) {
    site_.ledger.Commit({.puts = std::move(rows)}, [this, done](const auto&) { Reply(done); });
  });
}

// Left to the next flush, a fault in this would come after the change had been committed.
void Place::DescribeChanges() {
  const auto* command = std::get_if<suspect::Command>(&suspect_);
  if (quarantine_.cautious(site_.now)) {
    site_.scenery.panorama();
  } else if (command != nullptr && site_.ledger.has_hard()) {
    for (const EntityId id : site_.ledger.changed()) {
      if (Entity* entity = site_.contents.Find(id)) site_.scenery.StateOf(*entity);
    }
  }
}

void Place::RunTimers() {
  Timers& timers = site_.timers;
  while (timers.Next().value_or(Time::max()) <= site_.now) {
    const std::optional<Timers::Key> key = timers.NextKey();
    const Entity* owner = key ? site_.contents.Find(key->owner) : nullptr;
    if (key) {
      const suspect::Timer timer{owner != nullptr ? owner->id : site_.id, key->purpose, key->which};
      if (quarantine_.Has(timer)) {
        timers.Cancel(*key);
        continue;
      }
      if (quarantine_.cautious(site_.now)) suspect_ = timer;
    }
    timers.RunNext();
    if (quarantine_.cautious(site_.now)) return;
  }
}

void Place::Fail(Entity& actor, const Act& act) {
  const Answer answer = InternalError();
  v1::Result result;
  result.set_command_id(act.command_id);
  result.set_verb(std::string(act.verb->name));
  result.set_outcome(answer.outcome);
  result.set_message(answer.message);
  if (actor.player()) {
    Record(*actor.state.mutable_character()->mutable_log() = act.log, result);
    // After a crash it might otherwise be sent again, and succeed.
    site_.ledger.Touch(actor.id, Durability::kHard);
  }
  site_.ledger.AfterCommits(
      [this, handle = actor.handle, result] { site_.dispatcher.Answer(handle, result, true); });
}

void Place::ArmBeat() {
  if (beat_due_ || !site_.dispatcher.wants_beats()) return;
  const Millis beat(site_.world.settings().beat_ms());
  beat_due_ = site_.now + beat - (site_.now.time_since_epoch() + phase_) % beat;
}

void Place::ArmCheckpoint() {
  if (checkpoint_armed_ || !site_.ledger.has_soft()) return;
  checkpoint_armed_ = true;
  site_.timers.At(site_.now + kCheckpointDelay, [this] {
    checkpoint_armed_ = false;
    // A hard change made earlier in this turn must not be split across two writes.
    site_.ledger.CommitHard();
    if (site_.ledger.has_soft()) {
      site_.ledger.Commit({.puts = site_.ledger.TakeUnsaved(), .lazy = true});
    }
  });
}

}  // namespace umwelt
