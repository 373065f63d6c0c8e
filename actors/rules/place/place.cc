#include "actors/rules/place/place.h"

#include <algorithm>
#include <map>
#include <utility>

#include "actors/rules/place/ambience.h"
#include "actors/rules/place/doors.h"
#include "actors/rules/place/life.h"
#include "actors/rules/place/outlets.h"
#include "actors/rules/place/population.h"
#include "actors/rules/scripting/reactions.h"

namespace umwelt {
namespace {

// Sorts rows into the trees that stand in a Place, each with its holders first.
std::vector<std::vector<v1::Row>> TreesIn(EntityId place, const std::vector<v1::Row>& rows) {
  std::multimap<uint64_t, const v1::Row*> by_parent;
  for (const v1::Row& row : rows) by_parent.emplace(row.parent(), &row);
  std::vector<std::vector<v1::Row>> trees;
  for (auto [root, end] = by_parent.equal_range(Raw(place)); root != end; ++root) {
    std::vector<v1::Row>& tree = trees.emplace_back(1, *root->second);
    for (size_t next = 0; next < tree.size(); ++next) {
      for (auto [held, last] = by_parent.equal_range(tree[next].id()); held != last; ++held) {
        tree.push_back(*held->second);
      }
    }
  }
  return trees;
}

}  // namespace

Place::Place(Tenancy& tenancy, const v1::Place& place, uint64_t seed)
    : site_(tenancy, place, seed),
      collector_(site_),
      travel_(site_, collector_),
      umpire_(site_, travel_),
      phase_(site_.random.Below(site_.world.settings().beat_ms())) {}

Effects Place::End() {
  if (!paused_) scripting::FinishTurn(site_, travel_);
  site_.ledger.CommitHard();
  site_.dispatcher.Settle(site_.now, std::exchange(pace_, Dispatcher::Pace::kRoutine));
  ArmBeat();
  ArmCheckpoint();
  if (when_paused_ && collector_.idle() && site_.ledger.settled()) {
    site_.dispatcher.Flush(site_.now);
    Reply(std::exchange(when_paused_, {}));
  }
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

void Place::Load(const std::vector<v1::Row>& rows) {
  const auto own = std::ranges::find(rows, Raw(site_.id), &v1::Row::id);
  if (own != rows.end()) {
    site_.state = own->state().place();
  } else {
    site_.ledger.Touch(site_.id, Durability::kHard);
  }
  HangDoors(site_);
  BeginAmbience(site_);
  scripting::Welcome(site_, nullptr);
  for (auto& [visit, face] : site_.contents.all()) scripting::Welcome(site_, &face);

  std::vector<Entity*> roots;
  std::vector<EntityId> dead;
  for (const auto& tree : TreesIn(site_.id, rows)) {
    if (tree.front().state().dead()) {
      dead.push_back(EntityId{tree.front().id()});
    } else {
      roots.push_back(&site_.Admit(tree));
    }
  }
  for (Entity* root : roots) {
    // The builder may have made it no seat since.
    Entity* seat = site_.contents.Find(EntityId{root->state.seat()});
    const bool sits = seat != nullptr && seat->body.role() == v1::Bulk::ROLE_SEAT;
    site_.contents.Seat(*root, sits ? seat : nullptr);
    site_.Awaken(*root);
    site_.Join(*root);
    if (root->player()) travel_.Attend(*root, false);
  }
  TakeStock(site_);
  for (const EntityId id : dead) Bury(site_, id);
  Populate(site_, false);
  OpenExits(site_);
}

std::optional<Place::BeatReport> Place::Wake(bool overloaded) {
  if (paused_) return std::nullopt;
  site_.timers.Run(site_.now);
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
  const Entity* actor = site_.contents.Find(act.actor);
  if (paused_ || actor == nullptr) return;
  if (actor->player()) pace_ = Dispatcher::Pace::kPrompt;
  umpire_.Perform(act);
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
