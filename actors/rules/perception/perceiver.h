// An entity's senses.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "actors/rules/perception/attention.h"
#include "actors/rules/perception/event_series.h"
#include "actors/rules/perception/recent_events.h"
#include "actors/rules/perception/recognition.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt {

// What is new to an observer.
struct SceneChanges {
  // It is in another Place, so the whole scene is new and only `events` and `noticed` are filled
  // in.
  bool entered = false;
  // It can see the Place, and could not, or the reverse.
  bool sight_changed = false;
  bool surroundings_changed = false;
  std::vector<ThingPtr> appeared;
  std::vector<ThingPtr> changed;
  // Those of the changed that were taken for another kind, as they were and as they are.
  std::vector<std::pair<ThingPtr, ThingPtr>> reclassified;
  // Those of the changed whose kind was not made out before.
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

  // `seed` makes this observer's errors its own.
  Perceiver(const World& world, const v1::Kind& kind, uint64_t seed, v1::Disposition disposition);
  Perceiver(const Perceiver&) = delete;
  Perceiver& operator=(const Perceiver&) = delete;

  SceneChanges Receive(const StimulusBatch& batch, Time now);
  // After a fault: forgets the scene, and takes in the lasting stimuli of the last batch as one who
  // has just come in.
  SceneChanges Reenter(Time now);
  // After a fault: takes back the changes since the disposition was this. Reenter must follow.
  void Restore(v1::Disposition disposition);
  // Has it keep the topics that it hears spoken of. Call it before the first batch.
  void RememberTopics();

  // Takes everything in again, with no new stimulus.
  SceneChanges Observe(Time now);
  // Does so if any of the next four has been called since.
  SceneChanges Refresh(Time now) { return stale_ ? Observe(now) : SceneChanges(); }
  // Returns whether that was a change.
  bool SetClosed(const v1::Sense& sense, bool closed);
  // On a sense, on a thing, or with neither on nothing.
  void Focus(const v1::Sense* sense, Handle thing);
  void Learn(EntityId identity, const std::string& name);
  void SetUnits(v1::Units units);

  // Until it leaves the Place or names another, events call this hidden door by the thing's name.
  void NameHiddenDoor(const Thing& door);

  // All that one sense gets, however faint or familiar, from `source` or if that is null from
  // anything. For a contact medium, the source is taken to be in contact.
  std::vector<Sensation> Seek(const v1::Sense& sense, const Thing* source, Time now);
  // The lasting stimuli that have been noticed and have not faded.
  std::vector<Sensation> Noticed(Time now) const;
  // Through the exit that it has just looked at, if that let light through.
  std::optional<ExitView> TakeExitView();

  Handle handle() const { return self_; }
  // Null until the first batch.
  const std::shared_ptr<const Scene>& scene() const { return scene_; }
  // All that is there, perceived or not. Null until the first batch.
  const std::shared_ptr<const StimulusSnapshot>& snapshot() const { return snapshot_; }
  SensoryMemory& memory() { return memory_; }
  bool IsClosed(const v1::Sense& sense) const;

  const v1::Disposition& disposition() const { return disposition_; }
  // Whether that has changed since this was last asked.
  bool TakeAltered() { return std::exchange(altered_, false); }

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
  bool altered_ = false;
  bool stale_ = false;
  const AttributeReader reader_;
  Handle focus_ = Handle::kNone;
  v1::Units units_ = v1::UNITS_UNSPECIFIED;

  // A copy of the disposition's, which scenes share. Null unless it keeps them.
  std::shared_ptr<const v1::HeardTopics> topics_;

  Handle self_ = Handle::kNone;
  // Of the last batch. It differs from `panorama_` only after a fault.
  std::shared_ptr<const StimulusSnapshot> latest_;
  std::shared_ptr<const StimulusSnapshot> snapshot_;
  std::shared_ptr<const SenseModel> sense_model_;
  // What it makes of each source in `panorama_`. Null for one that it does not perceive.
  std::vector<ThingPtr> readings_;
  std::shared_ptr<const Scene> scene_;
  std::shared_ptr<const v1::Glimpse> glimpse_;

  // Empty, or the hidden door that it last named.
  Aliases named_door_;

  Attention attention_;
  SensoryMemory memory_;
  RecentEvents recent_;
  std::vector<KeptBurst> bursts_;
};

}  // namespace umwelt
