// An entity's senses.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "actors/rules/perception/attention.h"
#include "actors/rules/perception/event_series.h"
#include "actors/rules/perception/recent_events.h"
#include "actors/rules/perception/recognition.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt {

// What is new to an observer.
struct SceneChanges {
  // The observer is in a new Place, so only `events` and `noticed` are filled in.
  bool entered = false;
  // The observer has gained or lost sight of the Place.
  bool sight_changed = false;
  bool surroundings_changed = false;
  std::vector<ThingPtr> appeared;
  std::vector<ThingPtr> changed;
  // The changed things that now seem to be of another kind: before and after.
  std::vector<std::pair<ThingPtr, ThingPtr>> reclassified;
  // The changed things whose kind was not made out before.
  std::vector<ThingPtr> recognised;
  std::vector<ThingPtr> vanished;
  Aliases aliases;
  std::vector<EventPtr> events;
  std::vector<Sensation> noticed;
};

// Turns stimuli into a scene, events and sensations.
class Perceiver {
 public:
  static constexpr int kMaxAcquaintances = 256;

  // `seed` determines this observer's errors.
  Perceiver(const World& world, const v1::Kind& kind, uint64_t seed, v1::Disposition disposition);
  Perceiver(const Perceiver&) = delete;
  Perceiver& operator=(const Perceiver&) = delete;

  SceneChanges Receive(const StimulusBatch& batch, Time now);
  // After a fault: forgets the scene, and reads the last batch's lasting stimuli as if on arrival.
  SceneChanges Reenter(Time now);
  // After a fault: rolls back to an earlier disposition. Reenter must follow.
  void Restore(v1::Disposition disposition) { disposition_ = std::move(disposition); }
  // Enables the record of topics that the observer has heard. Call it before the first batch.
  void RememberTopics();

  // Reads the current snapshot again.
  SceneChanges Observe(Time now);
  // Calls Observe if any of the next four methods has been called since the last reading.
  SceneChanges Refresh(Time now) { return stale_ ? Observe(now) : SceneChanges(); }
  // Returns whether the sense's state changed.
  bool SetClosed(const v1::Sense& sense, bool closed);
  // Focuses on a sense or on a thing. With neither, ends the focus.
  void Focus(const v1::Sense* sense, Handle thing);
  void RememberName(EntityId identity, const std::string& name);
  void SetUnits(v1::Units units);

  // Events use this hidden door's name until the observer leaves the Place or names another.
  void NameHiddenDoor(const Thing& door);

  // All that one sense gets, however faint or familiar, from `source` or if that is null from
  // anything. For a contact medium, the source is taken to be in contact.
  std::vector<Sensation> UseSense(const v1::Sense& sense, const Thing* source, Time now);
  // The lasting stimuli that have been noticed and have not faded.
  std::vector<Sensation> Noticed(Time now) const;
  // The view through the exit that the observer has just looked at, if that let light through.
  std::optional<ExitView> TakeExitView();

  Handle handle() const { return self_; }
  // Null until the first batch.
  const std::shared_ptr<const Scene>& scene() const { return scene_; }
  // All that is there, perceived or not. Null until the first batch.
  const std::shared_ptr<const StimulusSnapshot>& snapshot() const { return snapshot_; }
  SensoryMemory& memory() { return memory_; }
  bool IsClosed(const v1::Sense& sense) const;

  const v1::Disposition& disposition() const { return disposition_; }
  // Whether the disposition has changed since the last call.
  bool TakeDispositionChanged() { return std::exchange(disposition_changed_, false); }

  // For operators. See InspectRequest.about.
  void Explain(const std::string& about, Time now, v1::InspectResponse& response) const;

 private:
  // For Explain.
  static constexpr size_t kKeptBursts = 4;
  static constexpr Millis kBurstsKeptFor = std::chrono::seconds(30);

  struct KeptBurst {
    std::shared_ptr<const Burst> burst;
    std::shared_ptr<const SenseModel> sense_model;
    Time received;
  };

  void Prune(Time now);

  std::shared_ptr<const SenseModel> MakeSenseModel(const StimulusSnapshot& snapshot,
                                                   Time now) const;
  void ReadSnapshot(std::shared_ptr<const StimulusSnapshot> next, bool everything, Time now,
                    SceneChanges& changes);
  ThingPtr Reread(const PerceptionState& source, std::vector<Handle>& imaged,
                  const StimulusSnapshot& next, SceneChanges& changes);
  void RebuildScene(bool everything, SceneChanges& changes);
  void SenseEvents(const StimulusBatch& batch, Time now, SceneChanges& changes);
  std::optional<SensedEvent> SenseEvent(std::span<const Emission> event,
                                        const SceneChanges& changes);
  bool LearnName(const Event& event);
  bool LearnTopic(const Event& event);

  const World& world_;
  const v1::Kind& kind_;
  v1::Disposition disposition_;
  bool disposition_changed_ = false;
  bool stale_ = false;
  const AttributeReader reader_;
  Handle focus_ = Handle::kNone;
  v1::Units units_ = v1::UNITS_UNSPECIFIED;

  // A copy of the disposition's topics, which scenes share. Null without RememberTopics.
  std::shared_ptr<const v1::HeardTopics> topics_;

  Handle self_ = Handle::kNone;
  // The last batch's snapshot. It differs from `snapshot_` only after a fault.
  std::shared_ptr<const StimulusSnapshot> latest_;
  std::shared_ptr<const StimulusSnapshot> snapshot_;
  std::shared_ptr<const SenseModel> sense_model_;
  // The reading of each source in `snapshot_`. Null for a source that is not perceived.
  std::vector<ThingPtr> readings_;
  std::shared_ptr<const Scene> scene_;
  std::shared_ptr<const v1::Glimpse> glimpse_;

  // Empty, or the hidden door that the observer last named.
  Aliases named_door_;

  Attention attention_;
  SensoryMemory memory_;
  RecentEvents recent_;
  std::vector<KeptBurst> bursts_;
};

}  // namespace umwelt
