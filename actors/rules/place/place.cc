#include "actors/rules/place/place.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "actors/rules/core/letter.h"
#include "actors/rules/place/context/ambience.h"
#include "actors/rules/place/context/chronicle.h"
#include "actors/rules/place/context/speech.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/place/exits/relay_ends.h"
#include "actors/rules/place/life/life.h"
#include "actors/rules/place/life/stacks.h"
#include "actors/rules/place/life/timed_states.h"
#include "actors/rules/place/travel/disturbances.h"
#include "actors/rules/place/travel/steering.h"
#include "actors/rules/place/travel/walking.h"
#include "actors/rules/scripting/controller_news.h"
#include "actors/rules/scripting/logins.h"
#include "actors/rules/scripting/reactions.h"

namespace umwelt {
namespace {

activity::Command ActivityOf(const Containment& contents, const Entity& actor,
                             const ResolvedCommand& command) {
  if (!actor.player()) return {actor.id};
  uint64_t content = Mix(StableHash(command.verb->name), StableHash(command.words));
  const auto add = [&](const Operand& operand) {
    const Entity* entity = contents.Find(operand.handle);
    if (entity != nullptr) content = Mix(content, Raw(entity->id));
  };
  std::ranges::for_each(command.objects, add);
  if (command.target) add(*command.target);
  // A command that no player gave has no id, and zero would stand for all of the actor's commands.
  return {actor.id, command.prompted ? std::numeric_limits<uint64_t>::max() : command.command_id,
          content};
}

}  // namespace

Place::Place(ShardLease& shard_lease, const v1::Place& place, uint64_t seed, SavedRows& saved_rows,
             const Quarantine& quarantine)
    : context_(shard_lease, place, seed, *this),
      collector_(context_),
      travel_(context_, collector_),
      borders_(context_, travel_),
      executor_(context_, travel_, borders_),
      saved_rows_(saved_rows),
      quarantine_(quarantine),
      phase_(context_.random().Below(context_.world().settings().beat_ms())) {}

void Place::Begin(Time now) {
  context_.BeginTurn(now);
  activity_ = paused_ ? Activity(activity::Unrepeatable()) : activity::Unknown();
  committed_ = false;
}

Effects Place::End() {
  if (!paused_) scripting::FinishTurn(context_, travel_);
  if (!paused_) {
    for (Entity* stack : MergeStacks(context_)) scripting::Redescribe(context_, *stack);
  }
  AdaptToChanges(context_);
  BuildStimuliEarly();
  if (!paused_ && context_.definition().has_plot()) borders_.EndTurn();
  ScheduleBeat();
  scripting::TellControllers(context_);
  context_.script_queue().changes_seen = 0;
  post_.Collect();
  if (when_paused_ && collector_.idle() && context_.writes().idle()) {
    context_.dispatcher().Flush();
    Reply(std::exchange(when_paused_, {}));
  }
  context_.EndTurn(std::exchange(urgency_, StimuliDispatcher::Urgency::kRoutine), saved_rows_);
  collector_.EndTurn();
  started_ = true;
  return context_.TakeEffects();
}

std::optional<Time> Place::NextDue() const {
  std::optional<Time> next;
  if (paused_) return next;
  for (const std::optional<Time> due :
       {context_.timers().Next(), context_.dispatcher().due(), beat_due_}) {
    if (due && (!next || *due < *next)) next = due;
  }
  return next;
}

std::optional<Place::BeatReport> Place::Wake(bool overloaded) {
  if (paused_) return std::nullopt;
  RunTimers();
  if (!beat_due_ || *beat_due_ > context_.now()) return std::nullopt;

  const BeatReport report{context_.now() - beat_first_due_.value_or(*beat_due_), overloaded};
  if (overloaded) {
    // The delay is random, so that all Places skip about the same number of beats.
    beat_first_due_ = beat_first_due_.value_or(*beat_due_);
    beat_due_ = context_.now() + Millis(1 + context_.random().Below(BeatInterval().count()));
  } else {
    context_.dispatcher().Beat();
    last_beat_due_ = beat_first_due_.value_or(*beat_due_);
    beat_first_due_.reset();
    beat_due_.reset();
  }
  return report;
}

void Place::Execute(const ResolvedCommand& command) {
  Entity* actor = context_.contents().Find(command.actor);
  if (paused_ || actor == nullptr) return;
  if (IsFromClient(*actor, command)) {
    urgency_ = StimuliDispatcher::Urgency::kPrompt;
    // Saving the command log keeps a restart of the Place from running the command again.
    context_.MarkDirty(actor->id, Durability::kInMemory);
  }
  const activity::Command running = ActivityOf(context_.contents(), *actor, command);
  activity_ = running;
  if (quarantine_.Has(running, context_.now())) return executor_.Fail(*actor, command);
  executor_.Execute(command);
}

void Place::StateCollected(const CollectedState& collected) {
  activity_ = activity::Unrepeatable();
  collector_.Collected(collected);
}

void Place::Hear(Handle creature, const MindNews& news) {
  if (paused_) return;
  for (const v1::ChronicleEntry& entry : news.entries) Record(context_, entry);
  Entity* found = context_.contents().Find(creature);
  if (found == nullptr) return;
  if (news.feeling) {
    found->state.set_feeling(std::string(*news.feeling));
    context_.MarkChanged(*found, Durability::kInMemory);
  }
  for (const Sign& sign : news.signs) GiveSign(context_, *found, sign);
}

void Place::Arrive(const Traveller& traveller) {
  // No other Place has the traveller now, so its rows must survive a fault in this turn.
  for (const v1::Row& row : traveller.rows) saved_rows_.Put(row);
  travel_.Arrive(traveller);
  if (traveller.command != nullptr) Execute(*traveller.command);
}

void Place::Committed(std::vector<v1::Row> claimed) {
  committed_ = true;
  // Letters stay in the store until they are handled.
  if (!claimed.empty() && IsLetter(claimed.front()))
    return context_.OnCommitted(std::move(claimed));
  for (const v1::Row& row : claimed) saved_rows_.Put(row);
  context_.OnCommitted(WithoutDamagedRows(std::move(claimed)));
}

void Place::Save(Handle entity, const std::string& inner, Durability durability) {
  Entity* saved = context_.contents().Find(entity);
  if (saved == nullptr) return;
  saved->state.set_inner(inner);
  context_.MarkDirty(saved->id, durability);
}

void Place::SetConnected(Handle character, bool connected) {
  Entity* found = context_.contents().Find(character);
  if (found == nullptr) return;
  if (!connected) EndSteering(context_, *found);
  travel_.SetConnected(*found, connected);
  if (!found->player()) return context_.dispatcher().SetDriven(*found, connected);
  if (connected && !paused_ && scripting::OnConnected(context_, *found)) post_.Expect(found->id);
}

void Place::Steer(Handle character, const v1::Steer& steer) {
  Entity* found = context_.contents().Find(character);
  if (paused_ || found == nullptr) return;
  urgency_ = StimuliDispatcher::Urgency::kPrompt;
  umwelt::Steer(context_, *found, steer);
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
    context_.SendWhenDurable(from, std::move(reply));
  };
  urgency_ = StimuliDispatcher::Urgency::kPrompt;
  switch (message.body_case()) {
    case v1::PlaceMessage::kArrival:
      return travel_.Claim(EntityId{message.arrival().entity()}, false, {});
    case v1::PlaceMessage::kRoomQuery:
      return answer(travel_.Reserve(message.room_query()));
    case v1::PlaceMessage::kDoorRequest:
      return answer(ReceiveDoorRequest(context_, message.asker(), message.door_request()));
    case v1::PlaceMessage::kAnswer:
      if (const Entity* asker = context_.contents().Find(EntityId{message.asker().actor()}))
        activity_ =
            activity::Command{asker->id, asker->player() ? message.asker().command_id() : 0};
      return executor_.OnAnswer(message);
    case v1::PlaceMessage::kDoorQuery:
      return AnnounceDoor(context_, message.door_query().door());
    case v1::PlaceMessage::kDoorNews:
      return ReceiveDoorNews(context_, message.door_news());
    case v1::PlaceMessage::kRelayed:
    case v1::PlaceMessage::kPartNews:
      return ReceiveFromRelay(context_, message);
    case v1::PlaceMessage::kSignal:
      return Broadcast(context_, message.signal(), nullptr);
    case v1::PlaceMessage::kGlimpseQuery:
      return answer(v1::OUTCOME_OK, StimuliVisibleFrom(context_, from));
    case v1::PlaceMessage::kSeed:
      return ReceiveSeed(context_, message.seed());
    case v1::PlaceMessage::kResend:
      return Resend(context_, message);
    case v1::PlaceMessage::kLetterFor:
      return post_.OnNotice(message);
    case v1::PlaceMessage::kBorderNews:
      return borders_.Receive(from, message.border_news());
    case v1::PlaceMessage::BODY_NOT_SET:
      return;
  }
}

void Place::BringIn(EntityId character, std::function<void(bool present)> done) {
  if (catching_up_) {
    // The character's new actor would report results that are not yet committed.
    return context_.AfterCommits(
        [this, character, done = std::move(done)] { BringIn(character, done); });
  }
  auto tell = [this, character, done = std::move(done)] {
    done(!paused_ && context_.contents().Find(character) != nullptr);
  };
  if (paused_ || context_.contents().Find(character) != nullptr) {
    Reply(std::move(tell));
  } else {
    travel_.Claim(character, true, std::move(tell));
  }
}

void Place::Inspect(EntityId subject, const std::string& about,
                    AdminCallback<v1::InspectResponse> done) {
  const Entity* entity = context_.contents().Find(subject);
  v1::InspectResponse report;
  if (entity != nullptr || subject == context_.id()) report = umwelt::Inspect(context_, entity);
  if (subject != context_.id() && report.entities().empty()) {
    Reply([done = std::move(done)] { done(AdminError{AdminError::Cause::kAbsent}); });
  } else if (entity != nullptr && (!entity->kind->senses().empty() || entity->kind->has_brain())) {
    context_.AddEffect(effect::Explain{subject, about, std::move(report), std::move(done)});
  } else {
    Reply([report = std::move(report), done = std::move(done)] { done(report); });
  }
}

void Place::Teleport(EntityId subject, const v1::Place& to, AdminCallback<NoResponse> done) {
  Entity* entity = context_.contents().Find(subject);
  if (entity != nullptr && entity->kind->key().starts_with(kServiceKindPrefix))
    return Reply(
        [done] { done(AdminError{AdminError::Cause::kRefused, "a service is in no Place"}); });
  if (!paused_ && entity != nullptr && entity->kind->creature())
    return travel_.Teleport(*entity, to, [done = std::move(done)] { done(NoResponse()); });
  RunAdmin<NoResponse>(
      subject, [&](PlaceContext& place, Entity* thing) { return TeleportThing(place, *thing, to); },
      std::move(done));
}

void Place::Dismiss(EntityId character, AdminCallback<NoResponse> done) {
  Entity* entity = context_.contents().Find(character);
  const auto absent = [done] { done(AdminError{AdminError::Cause::kAbsent}); };
  if (paused_) return WhenDurable(absent);
  if (entity == nullptr) return travel_.Claim(character, true, absent);
  scripting::OnDeleted(context_, *entity);
  travel_.Park(*entity, [done = std::move(done)] { done(NoResponse()); });
}

void Place::WhenDurable(std::function<void()> done) {
  context_.AfterCommits([this, done = std::move(done)] { Reply(done); });
}

void Place::Pause(std::function<void()> done) {
  paused_ = true;
  post_.Close();
  activity_ = activity::Unrepeatable();
  when_paused_ = std::move(done);
}

void Place::Stop(std::function<void()> done) {
  SaveChronicle(context_);
  for (const Entity& entity : context_.entities()) {
    if (context_.HasActors(*entity.kind) && entity.exit == nullptr)
      context_.MarkDirty(entity.id, Durability::kSoft);
  }
  collector_.Collect(context_.TakeUnsaved(), [this, done = std::move(done)](auto rows) {
    context_.Commit({.puts = std::move(rows)}, [this, done](const auto&) { Reply(done); });
  });
}

void Place::OnExpiryChanged(const Entity& entity) {
  if (!context_.is_host()) ScheduleExpiry(context_, entity);
}

void Place::OnWalkResumed(const Entity& entity) { ResumeWalk(context_, entity); }

void Place::OnEntered(Entity& entity) {
  if (entity.state.destination() == 0) entity.state.clear_instance();
  if (context_.is_host() && entity.state.service().empty()) return;
  post_.services().KeepAwake(entity);
  scripting::OnEntered(context_, &entity);
}

void Place::OnParking(Entity& character) { scripting::OnParking(context_, character); }

bool Place::ListensFor(std::string_view verb) const {
  return !borders_.empty() || scripting::HasListenerFor(context_, verb);
}

void Place::OnAction(const v1::Stimulus& stimulus, Entity* origin) {
  scripting::OnAction(context_, stimulus, origin);
  if (!borders_.empty() && origin != nullptr && origin->owner == nullptr)
    borders_.OnAction(stimulus, *origin);
}

// Building stimuli can throw. At the next flush, that would be after the change was committed.
void Place::BuildStimuliEarly() {
  const auto* command = std::get_if<activity::Command>(&activity_);
  if (quarantine_.HasRecentFault(context_.now())) {
    context_.lasting().snapshot();
  } else if (command != nullptr && context_.writes().has_hard()) {
    for (const EntityId id : context_.writes().changed()) {
      if (Entity* entity = context_.contents().Find(id)) context_.lasting().StateOf(*entity);
    }
  }
}

void Place::RunTimers() {
  Timers& timers = context_.timers();
  while (timers.Next().value_or(Time::max()) <= context_.now()) {
    const std::optional<Timers::Key> key = timers.NextKey();
    const Entity* owner = key ? context_.contents().Find(key->owner) : nullptr;
    if (key) {
      const activity::Timer timer{owner != nullptr ? owner->id : context_.id(), key->purpose,
                                  key->which};
      if (quarantine_.Has(timer)) {
        timers.Cancel(*key);
        continue;
      }
      if (quarantine_.HasRecentFault(context_.now())) activity_ = timer;
    }
    timers.RunNext();
    if (quarantine_.HasRecentFault(context_.now())) return;
  }
}

Millis Place::BeatInterval() const {
  return Millis(context_.world().settings().beat_ms()) / context_.dispatcher().beat_turns();
}

void Place::ScheduleBeat() {
  if (beat_due_ || !context_.dispatcher().wants_beats()) return;
  const Time now = context_.now();
  const Millis interval = BeatInterval();
  beat_due_ = now + interval - (now.time_since_epoch() + phase_) % interval;
  // Turns are short, so one that is late would otherwise cost the next its place.
  const Millis half_a_beat(context_.world().settings().beat_ms() / 2);
  if (context_.dispatcher().beat_turns() == 1 || now - last_beat_due_ > half_a_beat) return;
  beat_first_due_ = last_beat_due_ + interval;
  beat_due_ = std::max(*beat_first_due_, now + (interval / 2));
}

}  // namespace umwelt
