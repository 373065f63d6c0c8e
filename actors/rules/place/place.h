// The rules of one Place: the single writer of all physical state within it.
#pragma once

#include <functional>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "actors/rules/commands/mind_news.h"
#include "actors/rules/place/admin_rules.h"
#include "actors/rules/place/command_executor.h"
#include "actors/rules/place/context/place_context.h"
#include "actors/rules/place/post_office.h"
#include "actors/rules/place/quarantine.h"
#include "actors/rules/place/state/saved_rows.h"
#include "actors/rules/place/travel/state_collector.h"
#include "actors/rules/place/travel/travel.h"

namespace umwelt {

// Each turn is Begin, one input, and End, which gives the effects.
class Place : private PlaceHooks {
 public:
  struct BeatReport {
    Millis lateness;
    bool skipped;
  };

  // The work from earlier turns that was still in progress when a Place threw.
  struct Unfinished {
    std::list<WriteTracker::PendingWrite> writes;
    std::list<StateCollector::Collection> collections;
    // The failed turn was handling the commit of the first of `writes`.
    bool committed = false;
    // The Place had completed a turn, so the saved rows may be ahead of the store.
    bool started = false;
  };

  // Keeps `saved_rows` up to date. See Supervisor.
  Place(ShardLease& shard_lease, const v1::Place& place, uint64_t seed, SavedRows& saved_rows,
        const Quarantine& quarantine);

  void Begin(Time now);
  Effects End();

  const PlaceContext& context() const { return context_; }

  // When to call Wake next, if anything is due.
  std::optional<Time> NextDue() const;

  // The Place's own row, if it has one, and the live rows within it, in any order.
  void Load(const std::vector<v1::Row>& rows);

  // After a turn that threw, only these two may be called.
  const Activity& current_activity() const { return activity_; }
  Unfinished TakeUnfinished();
  // Replaces Load, in the Place that takes over from one that threw.
  void Resume(const std::vector<v1::Row>& rows, const Unfinished& unfinished);

  // Runs what is due. If `overloaded`, a beat that is due is postponed.
  std::optional<BeatReport> Wake(bool overloaded);

  // From entities.
  void Execute(const ResolvedCommand& command);
  void Save(Handle entity, const std::string& inner, Durability durability = Durability::kSoft);
  void SetConnected(Handle character, bool connected);
  void Steer(Handle character, const v1::Steer& steer);
  void RequestStride(Time when) { context_.dispatcher().RequestStride(when); }
  void StateCollected(const CollectedState& collected);
  void Hear(Handle creature, const MindNews& news);

  // From other Places.
  void Arrive(const Traveller& traveller);
  void Receive(const v1::PlaceMessage& message);

  // From the store, for each write that is not lazy, in order.
  void Committed(std::vector<v1::Row> claimed);

  // Brings a character here if it is parked or arriving here, then tells whether it is present.
  void BringIn(EntityId character, std::function<void(bool present)> done);

  // From operators. `subject` is an entity or this Place. `command` is given the context and the
  // entity, which is null for the Place, and `done` gets its result once that is committed.
  template <typename Response, typename Command>
  void RunAdmin(EntityId subject, const Command& command, AdminCallback<Response> done) {
    Entity* entity = context_.contents().Find(subject);
    AdminResult<Response> result = AdminError{AdminError::Cause::kAbsent};
    if (!paused_ && (entity != nullptr || subject == context_.id()))
      result = command(context_, entity);
    urgency_ = StimuliDispatcher::Urgency::kPrompt;
    WhenDurable([result = std::move(result), done = std::move(done)] { done(result); });
  }

  // These three also wait for the entity's actors.
  void Inspect(EntityId subject, const std::string& about, AdminCallback<v1::InspectResponse> done);
  void Teleport(EntityId subject, const v1::Place& to, AdminCallback<NoResponse> done);
  // For an account that is being deleted: brings its character in if need be, runs the scripts'
  // handlers, and parks it at once.
  void Dismiss(EntityId character, AdminCallback<NoResponse> done);

  // Calls `done` once every hard change so far is committed.
  void WhenDurable(std::function<void()> done);

  // A clean stop has two steps. Once every Place of the shard has paused, no traveller is between
  // two of them, and each can write all that it holds.
  void Pause(std::function<void()> done);
  void Stop(std::function<void()> done);

 private:
  void OnExpiryChanged(const Entity& entity) override;
  void OnWalkResumed(const Entity& entity) override;
  void OnEntered(Entity& entity) override;
  void OnParking(Entity& character) override;
  bool ListensFor(std::string_view verb) const override;
  void OnAction(const v1::Stimulus& stimulus, Entity* origin) override;

  void Reply(std::function<void()> call) { context_.AddEffect(effect::Reply{std::move(call)}); }
  void LeaveUnloaded(const std::vector<v1::Row>& tree);
  // Sets damaged rows aside, and returns the rest of the tree: nothing, if the root is damaged.
  std::vector<v1::Row> WithoutDamagedRows(std::vector<v1::Row> tree);
  void BuildStimuliEarly();
  void RunTimers();
  Millis BeatInterval() const;
  void ScheduleBeat();

  PlaceContext context_;
  StateCollector collector_;
  Travel travel_;
  Borders borders_;
  CommandExecutor executor_;
  PostOffice post_{context_};

  SavedRows& saved_rows_;
  const Quarantine& quarantine_;
  Activity activity_;
  // As in Unfinished.
  bool committed_ = false;
  bool started_ = false;
  // The Place has restarted, and the writes that it inherited are not all committed.
  bool catching_up_ = false;

  // Staggers this Place's beats from the others'.
  const Millis phase_;
  std::optional<Time> beat_due_;
  // When a postponed beat was first due.
  std::optional<Time> beat_first_due_;
  Time last_beat_due_;
  StimuliDispatcher::Urgency urgency_ = StimuliDispatcher::Urgency::kRoutine;
  bool paused_ = false;
  std::function<void()> when_paused_;
};

}  // namespace umwelt
