// The rules of one Place: the single writer of all physical fact within it.
#pragma once

#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "actors/rules/place/travel/state_collector.h"
#include "actors/rules/place/admin_commands.h"
#include "actors/rules/place/quarantine.h"
#include "actors/rules/place/context/place_context.h"
#include "actors/rules/place/state/saved_rows.h"
#include "actors/rules/place/travel/travel.h"
#include "actors/rules/place/command_executor.h"

namespace umwelt {

// Each turn is Begin, one input, and End, which gives the effects.
class Place {
 public:
  // How long a soft change may wait to be written. A brain saves every 20 s and a lazy write waits
  // 1 s, so the store is under 30 s behind.
  static constexpr Millis kCheckpointDelay = std::chrono::seconds(7);

  struct BeatReport {
    Millis lateness;
    bool skipped;
  };

  // What a Place that has thrown had begun in its earlier turns.
  struct Unfinished {
    std::list<Ledger::Awaited> writes;
    std::list<Collector::Collection> collections;
    // The turn that threw was told of the commit of the first write.
    bool committed = false;
    // It had ended a turn, so the snapshot may be ahead of the store.
    bool started = false;
  };

  // It keeps `snapshot` up to date. See Supervisor.
  Place(Tenancy& tenancy, const v1::Place& place, uint64_t seed, Snapshot& snapshot,
        const Quarantine& quarantine);

  void Begin(Time now);
  Effects End();

  const Site& site() const { return site_; }

  // When it next needs a Wake. A Place with nothing due needs none.
  std::optional<Time> NextDue() const;

  // The Place's own row, if it has one, and the live rows within it, in any order.
  void Load(const std::vector<v1::Row>& rows);

  // After a turn that threw, these two are all that it is fit for.
  const Suspect& suspect() const { return suspect_; }
  Unfinished TakeUnfinished();
  // In place of Load, for the Place that follows it.
  void Resume(const std::vector<v1::Row>& rows, const Unfinished& unfinished);

  // Runs what is due. If `overloaded`, a beat that is due is put off.
  std::optional<BeatReport> Wake(bool overloaded);

  // From entities.
  void Perform(const Act& act);
  void Save(Handle entity, const std::string& inner);
  void Attend(Handle character, bool attended);
  void Collected(const Remains& remains);

  // From other Places.
  void Arrive(const Traveller& traveller);
  void Receive(const v1::PlaceMessage& message);

  // From the store, for each write that is not lazy, in order.
  void Committed(std::vector<v1::Row> claimed);

  // Brings a character here if it is parked or arriving here, then tells whether it is present.
  void Summon(EntityId character, std::function<void(bool present)> done);
  void Inspect(EntityId subject, const std::string& about,
               std::function<void(Ruling<v1::InspectResponse>)> done);
  void Emit(EntityId where, const v1::EmitRequest& request,
            std::function<void(Ruling<v1::EmitResponse>)> done);
  void Spawn(const v1::Kind& kind, EntityId into, unsigned count,
             std::function<void(Ruling<v1::SpawnResponse>)> done);

  void Mute(EntityId character, const v1::MuteOrder& order,
            std::function<void(Ruling<Obeyed>)> done);
  void Teleport(EntityId subject, const v1::Place& to, std::function<void(Ruling<Obeyed>)> done);
  // Without the wait that follows the end of its stream.
  void Park(EntityId character, std::function<void(Ruling<Obeyed>)> done);

  // Calls `done` once every hard change so far is committed.
  void WhenDurable(std::function<void()> done);

  // A clean stop has two steps. Once every Place of the shard has paused, no traveller is between
  // two of them, and each can write all that it holds.
  void Pause(std::function<void()> done);
  void Stop(std::function<void()> done);

 private:
  void Reply(std::function<void()> call) { site_.effects.Add(effect::Reply{std::move(call)}); }
  template <typename Response>
  void ReplyWhenDurable(Ruling<Response> ruling, std::function<void(Ruling<Response>)> done);
  void SetAside(const std::vector<v1::Row>& tree);
  // Returns the rest of the tree, which is nothing if its root is damaged.
  std::vector<v1::Row> SetAsideDamaged(std::vector<v1::Row> tree);
  void DescribeChanges();
  void RunTimers();
  void Fail(Entity& actor, const Act& act);
  void ArmBeat();
  void ArmCheckpoint();

  Site site_;
  Collector collector_;
  Travel travel_;
  Umpire umpire_;

  Snapshot& snapshot_;
  const Quarantine& quarantine_;
  Suspect suspect_;
  // As in Unfinished.
  bool committed_ = false;
  bool started_ = false;
  // It has restarted, and the writes that it inherited are not all committed.
  bool catching_up_ = false;

  // Staggers this Place's beats from the others'.
  const Millis phase_;
  std::optional<Time> beat_due_;
  // When the beat that is being put off was first due.
  std::optional<Time> beat_owed_;
  bool checkpoint_armed_ = false;
  Dispatcher::Pace pace_ = Dispatcher::Pace::kRoutine;
  bool paused_ = false;
  std::function<void()> when_paused_;
};

}  // namespace umwelt
