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
    // Creatures' doings wait one interval, so that a beat's worth makes one frame.
    kRoutine,
  };

  // While one lasts, the stimuli that are emitted belong together. See Stimulus.series.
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
  // Sends what it has still to get, and unregisters it.
  void Leave(const Entity& entity);

  // Whether anything here receives a medium.
  bool Sensed(const v1::Medium& medium) const;
  // Emit the stimuli of one event one after another. A null `origin` is all around.
  void Emit(v1::Stimulus stimulus, Entity* origin);

  // The result goes with the listener's next batch, or if `at_once` with one of its own.
  void Answer(Handle listener, v1::Result result, bool at_once);
  // For one listener alone, with its next batch.
  void Glimpse(Handle listener, v1::Glimpse glimpse);

  // Flushes if it is time to. Call it after each change to the Place, and at `due`.
  void FlushIfDue(Time now, Urgency urgency);
  void Flush(Time now);
  std::optional<Time> due() const { return due_; }

  // Whether any listener waits for beats.
  bool wants_beats() const { return on_the_beat_ > 0; }
  void Beat();

 private:
  enum class ListenerType {
    // It has a brain.
    kBrain,
    // It has senses and no controller.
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
    bool awake = true;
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
    double least = 0;
  };

  // An action that relays here have been offered.
  struct Offered {
    uint64_t id;
    const v1::Medium* medium;
    uint32_t hops;
  };
  static constexpr size_t kRememberedOffers = 256;

  Time NextFlush(Time now, bool prompt) const;
  bool WasOffered(const v1::Stimulus& stimulus, const v1::Medium& medium) const;
  std::span<const Receptor> ReceptorsOf(const v1::Medium& medium) const;
  void Register(const Receptor& receptor);
  Listener* FindListener(Handle handle);
  void Count(const Listener& listener, int change);
  void MarkUrgent(Listener* listener);
  void CloseBurst();
  bool HasNews(const Listener& listener) const;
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
  int on_the_beat_ = 0;

  Burst open_burst_;
  // Set within a Series, and zero until its first stimulus.
  std::optional<uint64_t> series_;
  std::vector<Offered> offered_;
  uint64_t settled_version_ = 0;
  bool news_ = false;
  bool brains_urgent_ = false;
  bool relays_urgent_ = false;
  Time last_flush_;
  std::optional<Time> due_;
};

}  // namespace umwelt
