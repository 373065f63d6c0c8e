// Delivers a Place's stimuli, unchanged, to the senses within it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "actors/rules/core/flat_map.h"
#include "actors/rules/place/state/effects.h"
#include "actors/rules/place/stimuli/burst_log.h"
#include "actors/rules/place/stimuli/listener.h"
#include "actors/rules/place/stimuli/opportunity_tracker.h"

namespace umwelt {

// Each listener gets one message for each batch. Players get a batch at once if the Place has been
// quiet, and otherwise once in each flush interval. While things move they also get one at each
// stride. Creatures get theirs on the beat, unless something startles or addresses them. Relays get
// actions at once.
class StimuliDispatcher {
 public:
  // A noise this intense makes creatures think at once, as far as it is a tenth of that.
  static constexpr double kStartling = 10;
  // When its beats are shed, a creature's oldest stimuli are dropped beyond this many bursts.
  static constexpr size_t kMaxWaitingBursts = 256;
  // With this many players and no lull, a Place flushes on the ticks of the flush interval. That
  // makes fewer frames, and the node sends those of all such Places in one go.
  static constexpr size_t kCrowd = 8;
  static constexpr Millis kLull = std::chrono::seconds(1);

  // The time between strides: on ground, and without, where far less changes as things move. In a
  // small open Place there are only those that a player asks for, and a slow one that renews what
  // players are told of the walks.
  static constexpr Millis kStride{100};
  static constexpr Millis kOpenStride{160};
  static constexpr Millis kSlowStride{3500};
  // With this many players, they take turns: each gets one stride in kThrongTurns. What a player
  // only sees, and has no part in, waits for that.
  static constexpr size_t kThrong = 32;
  static constexpr int kThrongTurns = 3;
  static constexpr Millis kThrongStride{50};
  // With this many creatures, they think in turns, so that no command waits for them all.
  static constexpr size_t kHerd = 200;
  static constexpr Millis kHerdTurn{50};

  enum class Urgency {
    kPrompt,
    // Creatures' actions wait one interval, so that those of one beat share a frame.
    kRoutine,
  };

  // Stimuli that are emitted during a Series' lifetime belong together. See Stimulus.series.
  class Series {
   public:
    explicit Series(StimuliDispatcher& dispatcher) : id_(dispatcher.series_) { id_ = 0; }
    Series(const Series&) = delete;
    Series& operator=(const Series&) = delete;
    ~Series() { id_.reset(); }

   private:
    std::optional<uint64_t>& id_;
  };

  StimuliDispatcher(const World& world, const v1::Place& place, const Containment& contents,
                    LastingStimuli& lasting, OpportunityTracker& opportunities, Effects& effects,
                    Millis flush_interval, const Time& now);

  // Registers an entity's senses, or what it relays, and sends it every lasting stimulus by the
  // end of the turn.
  void Join(Entity& entity, std::optional<v1::Result> result);
  // Delivers what is waiting for the entity, and unregisters it.
  void Leave(const Entity& entity);
  // While a client is connected to a creature, it is served as a player is.
  void SetDriven(Entity& creature, bool driven);

  bool HasReceptorFor(const v1::Medium& medium) const;
  // Marks the stimulus as part of the Series, if there is one. Emit does this too.
  void AddToSeries(v1::Stimulus& stimulus);
  // Emit the stimuli of one event one after another. A null `origin` is all around.
  void Emit(v1::Stimulus stimulus, Entity* origin);
  // The result goes with the listener's next batch, or if `at_once` with one of its own.
  void SendResult(Handle listener, v1::Result result, bool at_once);
  // What the listener sees through an exit. It goes with the listener's next batch.
  void SendExitView(Handle listener, v1::Glimpse glimpse);
  // See StimulusBatch for these two. An echo goes with the next flush, and replaces any that waits.
  void SendSteered(Handle listener, v1::Percept echo);
  void SendExitPrompt(Handle listener, const v1::Exit& exit);
  void SendStepPrompt(Handle listener);

  // See StimulusBatch::skipped_stride.
  void RequestStride(Time when);

  // Flushes if it is time to. Call it after each change to the Place, and at `due`.
  void FlushIfDue(Urgency urgency);
  void Flush();
  std::optional<Time> due() const;

  // Whether any listener waits for beats.
  bool wants_beats() const { return !on_beat_.empty(); }
  // How many calls of Beat make one beat.
  int64_t beat_turns() const;
  void Beat();

 private:
  // By visit.
  using Listeners = FlatMap<uint64_t, Listener*>;

  // An action that has been passed to the relays here.
  struct RelayedAction {
    uint64_t id;
    const v1::Medium* medium;
    uint32_t hops;
  };
  static constexpr size_t kRememberedActions = 256;

  bool throng() const { return continuous_.size() >= kThrong; }
  Listener* FindListener(Handle handle);
  void Count(const Listener& listener, int change);

  // Returns whether the stimulus had been passed to the relays before.
  bool OfferToRelays(const v1::Stimulus& stimulus, const v1::Medium& medium);
  void Startle(const v1::Stimulus& stimulus, const v1::Medium& medium, const Entity* origin);
  void MarkUrgent(Listener* listener);

  Time NextFlush(bool prompt) const;

  // In stimuli_dispatcher_pacing.cc.
  void ScheduleStride();
  bool MaySkipStrides();
  void Stride();
  void Beat(Listener& listener);
  void OrderBeat();

  static void FetchAhead(const Listeners& listeners);
  void CloseBurst();
  void DropDeliveredBursts();
  bool HasBursts(const Listener& listener, bool only_audible) const;
  bool HasUndelivered(const Listener& listener) const;
  void Deliver(Listener& listener, bool think, bool early = false);

  const World& world_;
  const v1::Place& place_;
  const Containment& contents_;
  LastingStimuli& lasting_;
  OpportunityTracker& opportunities_;
  Effects& effects_;
  const Millis flush_interval_;
  const Time& now_;

  // By visit, and some of them again by how they are served.
  std::map<uint64_t, Listener> listeners_;
  Listeners continuous_, on_beat_, relays_, urgent_brains_, joining_;
  // How many receptors each medium has.
  std::vector<std::pair<const v1::Medium*, int>> receptors_;
  uint64_t joined_ = 0;

  BurstLog bursts_;
  // Set within a Series, and zero until its first stimulus.
  std::optional<uint64_t> series_;
  std::vector<RelayedAction> relayed_;

  uint64_t checked_version_ = 0;
  bool changed_ = false;
  bool relays_urgent_ = false;
  bool skips_strides_ = false;
  Time last_flush_;
  std::optional<Time> flush_due_;
  std::optional<Time> stride_due_;
  uint64_t strides_ = 0;
  // In a throng, how many more strides it takes for all to have had the last change.
  int strides_owed_ = 0;
  // In a herd's beat: whose turn comes when, with null for those that have left, and how many of
  // the turns are over.
  std::vector<Listener*> beat_order_;
  int64_t turns_taken_ = 0;
};

}  // namespace umwelt
