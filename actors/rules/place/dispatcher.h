// Delivers a Place's stimuli, unchanged, to the senses within it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "actors/rules/place/containment.h"
#include "actors/rules/place/effects.h"
#include "actors/rules/world.h"

namespace umwelt {

// Each listener gets one message for each batch. Players get a batch at once if the Place has been
// quiet, and otherwise once in each flush interval. Creatures get theirs on the beat, unless
// something startles or addresses them.
class Dispatcher {
 public:
  // An action this intense makes creatures think at once.
  static constexpr double kStartling = 10;
  // When its beats are shed, a creature's oldest stimuli are dropped beyond this many bursts.
  static constexpr size_t kMaxWaitingBursts = 256;
  static constexpr size_t kMaxBurstStimuli = 1024;

  enum class Pace {
    kPrompt,
    // Creatures' doings wait one interval, so that a beat's worth makes one frame.
    kRoutine,
  };

  Dispatcher(const World& world, const v1::Place& place, Containment& contents, Effects& effects,
             Millis flush_interval);

  // Registers an entity's senses, and sends it every lasting stimulus.
  void Join(const Entity& entity, std::optional<v1::Result> result);
  // Sends what it has still to get, and unregisters it.
  void Leave(const Entity& entity);

  // The stimuli of one event.
  void Emit(std::vector<v1::Stimulus> event);
  // It has come, is about to go, or has moved, and so has all that it holds.
  void Moved(Entity& entity);
  // What it shows has changed.
  void Altered(Entity& entity);

  // The result goes with the listener's next batch, or if `at_once` with one of its own.
  void Answer(Handle listener, v1::Result result, bool at_once);

  // Flushes if it is time to. Call it after each change to the Place, and at `due`.
  void Settle(Time now, Pace pace);
  void Flush(Time now);
  std::optional<Time> due() const { return due_; }

  // Whether any listener waits for beats.
  bool wants_beats() const { return listeners_.size() > players_; }
  void Beat();

 private:
  struct Listener {
    EntityId id;
    Handle handle;
    bool player;
    bool thinks;
    bool roused = false;
    uint64_t panorama_version = 0;
    std::vector<std::shared_ptr<const Burst>> inbox;
    std::optional<v1::Result> result;
  };

  Listener* FindListener(Handle handle);
  void Rouse(Listener* listener);
  void Seal();
  bool HasNews(const Listener& listener) const;
  void Deliver(Listener& listener, bool think);
  const std::shared_ptr<const PerceptionState>& StateOf(Entity& entity);
  const std::shared_ptr<const Panorama>& CurrentPanorama();

  const World& world_;
  const v1::Place& place_;
  Containment& contents_;
  Effects& effects_;
  const Millis flush_interval_;

  // By visit.
  std::map<uint64_t, Listener> listeners_;
  std::unordered_map<const v1::Medium*, std::vector<Listener*>> senses_;
  size_t players_ = 0;

  Burst open_burst_;
  // Null when stale.
  std::shared_ptr<const Panorama> panorama_;
  uint64_t panorama_version_ = 1;

  bool news_ = false;
  bool roused_ = false;
  Time last_flush_;
  std::optional<Time> due_;
};

}  // namespace umwelt
