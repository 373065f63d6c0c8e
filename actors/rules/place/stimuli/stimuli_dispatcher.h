// Delivers a Place's stimuli, unchanged, to the senses within it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "actors/rules/place/state/effects.h"
#include "actors/rules/place/stimuli/lasting_stimuli.h"
#include "actors/rules/place/stimuli/opportunity_tracker.h"

namespace umwelt {

// Each listener gets one message for each batch. Players get a batch at once if the Place has been
// quiet, and otherwise once in each flush interval. Creatures get theirs on the beat, unless
// something startles or addresses them. Relays get actions at once.
class StimuliDispatcher {
 public:
  // A noise this intense makes creatures think at once.
  static constexpr double kStartling = 10;
  // When its beats are shed, a creature's oldest stimuli are dropped beyond this many bursts.
  static constexpr size_t kMaxWaitingBursts = 256;
  static constexpr size_t kMaxBurstStimuli = 1024;

  // With this many players and no lull, a Place flushes on the ticks of the flush interval. That
  // makes fewer frames, and the node sends those of all such Places in one go.
  static constexpr int kCrowd = 8;
  static constexpr Millis kLull = std::chrono::seconds(1);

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
                    Millis flush_interval);

  // Registers an entity's senses, or what it relays, and sends it every lasting stimulus.
  void Join(const Entity& entity, std::optional<v1::Result> result);
  // Delivers what is waiting for the entity, and unregisters it.
  void Leave(const Entity& entity);

  bool HasReceptorFor(const v1::Medium& medium) const;
  // Emit the stimuli of one event one after another. A null `origin` is all around.
  void Emit(v1::Stimulus stimulus, Entity* origin);

  // The result goes with the listener's next batch, or if `at_once` with one of its own.
  void SendResult(Handle listener, v1::Result result, bool at_once);
  // What the listener sees through an exit. It goes with the listener's next batch.
  void SendExitView(Handle listener, v1::Glimpse glimpse);

  // Flushes if it is time to. Call it after each change to the Place, and at `due`.
  void FlushIfDue(Time now, Urgency urgency);
  void Flush(Time now);
  std::optional<Time> due() const { return due_; }

  // Whether any listener waits for beats.
  bool wants_beats() const { return beat_listeners_ > 0; }
  void Beat();

 private:
  enum class ListenerType {
    // A creature with a brain.
    kBrain,
    // An entity with senses, but no brain or player.
    kUncontrolled,
    // A player, or a relay that carries lasting stimuli.
    kContinuous,
    // A relay that carries only actions. An exit's actor is not started until it has some.
    kActionRelay,
  };

  struct Listener {
    const Entity* entity;
    ListenerType type;
    bool relay;
    bool started = true;
    bool urgent = false;
    uint64_t lasting_version = 0;
    std::vector<std::shared_ptr<const Burst>> inbox;
    std::unique_ptr<v1::Result> result;
    std::shared_ptr<const v1::Glimpse> glimpse;
  };

  struct Receptor {
    const v1::Medium* medium;
    Listener* listener;
    // A relay is not woken for what it would not pass on.
    double min_intensity = 0;
  };

  // An action that has been passed to the relays here.
  struct RelayedAction {
    uint64_t id;
    const v1::Medium* medium;
    uint32_t hops;
  };
  static constexpr size_t kRememberedActions = 256;

  Time NextFlush(Time now, bool prompt) const;
  bool WasRelayed(const v1::Stimulus& stimulus, const v1::Medium& medium) const;
  std::span<const Receptor> ReceptorsOf(const v1::Medium& medium) const;
  void Register(const Receptor& receptor);
  Listener* FindListener(Handle handle);
  void CountListener(const Listener& listener, int change);
  void MarkUrgent(Listener* listener);
  void CloseBurst();
  bool HasUndelivered(const Listener& listener) const;
  void Deliver(Listener& listener, bool think);

  const World& world_;
  const v1::Place& place_;
  const Containment& contents_;
  LastingStimuli& lasting_;
  OpportunityTracker& opportunities_;
  Effects& effects_;
  const Millis flush_interval_;

  // By visit.
  std::map<uint64_t, Listener> listeners_;
  // By medium, with relays first.
  std::vector<Receptor> receptors_;
  int continuous_listeners_ = 0;
  int beat_listeners_ = 0;

  Burst open_burst_;
  // Set within a Series, and zero until its first stimulus.
  std::optional<uint64_t> series_;
  std::vector<RelayedAction> relayed_;
  uint64_t checked_version_ = 0;
  bool changed_ = false;
  bool brains_urgent_ = false;
  bool relays_urgent_ = false;
  Time last_flush_;
  std::optional<Time> due_;
};

}  // namespace umwelt
