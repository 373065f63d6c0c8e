// An entity's senses.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "actors/rules/perception/scene.h"
#include "actors/rules/perception/stimuli.h"
#include "actors/rules/world.h"

namespace umwelt {

// What is new to an observer.
struct News {
  // It is in another Place, so the whole scene is new and the next three are empty.
  bool entered = false;
  std::vector<ThingPtr> appeared;
  std::vector<ThingPtr> changed;
  std::vector<ThingPtr> vanished;
  std::vector<EventPtr> events;
};

// Turns stimuli into a scene and events, and remembers the latest.
class Perceiver {
 public:
  static constexpr size_t kRememberedEvents = 32;
  static constexpr Millis kEventLifetime = std::chrono::seconds(60);

  // `seed` makes this observer's errors its own.
  Perceiver(const World& world, const v1::Kind& kind, uint64_t seed);

  News Receive(const Batch& batch, Time now);

  // Takes everything in again from where the observer now stands, with no new stimulus.
  News Observe(Time now);

  Handle handle() const { return self_; }
  // Null until the first batch.
  const std::shared_ptr<const Scene>& scene() const { return scene_; }

  // The events that sensory memory still holds, oldest first.
  std::vector<EventPtr> Recall(Time now) const;

 private:
  struct Sense {
    const v1::Medium* medium;
    double power;
  };

  struct Remembered {
    uint64_t id;
    EventPtr event;
  };

  double Power(const v1::Medium& medium) const;
  bool Perceptible(double reception) const;

  double Reception(const PerceptionState& source, const Column& column, Time now) const;
  bool Perceives(const PerceptionState& source, Time now) const;
  ThingPtr MakeOut(const PerceptionState& source, Time now) const;
  void Survey(std::shared_ptr<const Panorama> next, bool everything, Time now, News& news);
  void RebuildScene();

  double Reception(const Emission& emission) const;
  ThingPtr MakeOut(const v1::Party& party, double reception, const News& news) const;
  EventPtr MakeOut(const Emission& emission, double reception, const News& news) const;
  void Witness(std::span<const Emission> event, News& news);

  const World& world_;
  const uint64_t seed_;
  std::vector<Sense> senses_;

  Handle self_ = Handle::kNone;
  std::shared_ptr<const PerceptionState> body_;
  std::shared_ptr<const Panorama> panorama_;
  // What it makes of each source in `panorama_`. Null for one that it does not perceive.
  std::vector<ThingPtr> readings_;
  std::shared_ptr<const Scene> scene_;
  std::vector<Remembered> memory_;
};

}  // namespace umwelt
