// An entity's senses.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <absl/functional/function_ref.h>

#include "actors/rules/perception/attention.h"
#include "actors/rules/perception/event_series.h"
#include "actors/rules/perception/forecast.h"
#include "actors/rules/perception/recent_events.h"
#include "actors/rules/perception/recognition.h"
#include "umwelt/v1/admin.pb.h"
#include "umwelt/v1/cluster.pb.h"

namespace umwelt {

// Turns stimuli into a scene, events and sensations.
class Perceiver {
 public:
  static constexpr int kMaxAcquaintances = 256;
  // In a busy scene, what is far away is brought up to date at one update in so many, and no more
  // often than kFarInterval. The number grows with the sightings that this takes.
  static constexpr int kFarUpdates = 4;
  static constexpr int kMaxFarUpdates = 12;
  static constexpr size_t kFarSightingsPerUpdate = 100;
  static constexpr Millis kFarInterval{600};
  // However late its batches, an observer brings its scene up to date this often.
  static constexpr Millis kLongestLapse = std::chrono::seconds(1);
  // Whatever has acted on the observer stays in its scene this long, as do the latest few such.
  static constexpr Millis kActorsKeptFor = std::chrono::seconds(10);
  static constexpr size_t kMaxActors = 8;
  // From what a full scene has no room for, only a sound in which words can be made out is noticed.
  static constexpr double kEarshot = 0.03;

  // `seed` determines this observer's errors. A player has a larger scene, and remembers topics.
  Perceiver(const World& world, const v1::Kind& kind, uint64_t seed, v1::Disposition disposition,
            bool player = false);
  Perceiver(const Perceiver&) = delete;
  Perceiver& operator=(const Perceiver&) = delete;

  // Refresh must follow, since an event may teach a name.
  SceneChanges Receive(const StimulusBatch& batch, Time now);
  // After a fault: forgets the scene, and reads the last batch's lasting stimuli as if on arrival.
  SceneChanges Reenter(Time now);
  // After a fault: rolls back to an earlier disposition. Reenter must follow.
  void Restore(v1::Disposition disposition) { disposition_ = std::move(disposition); }

  // The first of the strides that the Place is skipping which this observer needs, if any. It is
  // given once for each reading of the scene. See StimulusBatch::skipped_stride.
  std::optional<Time> TakeWantedStride();

  // Reads the current snapshot again, if any of the next five methods has called for that.
  SceneChanges Refresh(Time now);
  bool stale() const { return stale_ && snapshot_ != nullptr; }
  // Returns whether the sense's state changed.
  bool SetClosed(const v1::Sense& sense, bool closed);
  // Focuses on a sense or on a thing. With neither, ends the focus. So does losing the thing.
  void Focus(const v1::Sense* sense, Handle thing);
  void RememberName(EntityId identity, const std::string& name);
  void SetUnits(v1::Units units);
  // Call it before the first batch.
  void SetTraits(const Traits& traits);
  // On ground, the observer from now on learns where exits are by seeing them, as a player does.
  void LocateExits() { stale_ |= !std::exchange(locates_exits_, true); }
  // With kNone, the observer follows nobody.
  void Follow(EntityId identity);
  // Keeps what a command has named in the scene, with what it holds, until another is named.
  void Attend(const Thing& thing);
  // Events use this hidden door's name until the observer leaves the Place or names another.
  void NameHiddenDoor(const Thing& door);

  // All that one sense gets, however faint or familiar, from `source` or if that is null from
  // anything in the scene. For a contact medium, the source is taken to be in contact.
  std::vector<Sensation> UseSense(const v1::Sense& sense, const Thing* source, Time now);
  // The lasting stimuli that have been noticed and have not faded.
  std::vector<Sensation> Noticed(Time now) const;
  // The view through the exit that the observer has just looked at, if that let light through.
  std::optional<ExitView> TakeExitView();

  // In perceiver_continuation.cc. Resume must follow the first batch, and returns the client's
  // handle for each thing that it still has. Refresh must follow that.
  void Save(v1::Continuation& continuation, absl::FunctionRef<Handle(Handle)> to_client) const;
  std::map<Handle, Handle> Resume(const v1::Continuation& continuation);
  // The id of what is in the scene under this handle, and the reverse. Either may be kNone.
  EntityId IdOf(Handle handle) const;
  Handle HandleOf(EntityId id) const;

  Handle handle() const { return self_; }
  // Null until the first batch. It is put together when it is asked for.
  const std::shared_ptr<const Scene>& scene() const;
  // The scene without its `things`, which costs nothing to ask for.
  const Scene& surroundings() const { return surroundings_; }
  // Null if it is not in the scene.
  const ThingPtr& Find(Handle handle) const { return tracker_.Find(handle); }
  // The scene, and after its things all others that can be perceived. This costs what the Place
  // holds, so it is only for a command. Null if the scene is known to have everything.
  std::shared_ptr<const Scene> WholeScene() const;

  // All that is there, perceived or not, and how the observer receives it. Null until the first
  // batch.
  const std::shared_ptr<const StimulusSnapshot>& snapshot() const { return snapshot_; }
  const SenseModel& sense_model() const { return *sense_model_; }

  SensoryMemory& memory() { return memory_; }
  bool IsClosed(const v1::Sense& sense) const;
  const v1::Disposition& disposition() const { return disposition_; }
  // Whether the disposition has changed since the last call.
  bool TakeDispositionChanged() { return std::exchange(disposition_changed_, false); }

  // For operators. See InspectRequest.about.
  void Explain(const std::string& about, v1::InspectResponse& response) const;

 private:
  using Extent = SceneTracker::Extent;
  using Deeds = std::vector<const Burst::Deed*>;

  // For Explain.
  static constexpr size_t kKeptBursts = 4;
  static constexpr Millis kBurstsKeptFor = std::chrono::seconds(30);
  struct KeptBurst {
    std::shared_ptr<const Burst> burst;
    std::shared_ptr<const SenseModel> sense_model;
    Time received;
  };

  void Enter(Handle self);
  void PruneBursts(Time now);

  // In perceiver_scene.cc.
  bool IsUnaffectedBy(const StimulusBatch& batch) const;
  void UpdateSenseModel();
  Extent ExtentFor(const StimulusBatch& batch, Time now) const;
  void UpdateScene(Extent extent, std::span<const Handle> mentioned, Time now,
                   SceneChanges& changes);
  void UpdateSurroundings(bool observer_changed, SceneChanges& changes);
  bool UpdateWays(bool observer_changed);

  // In perceiver_events.cc.
  bool IsCrowded() const;
  Deeds DeedsAround(const StimulusBatch& batch) const;
  bool NoteActors(const StimulusBatch& batch);
  void SenseEvents(const Deeds& deeds, Time now, SceneChanges& changes);
  std::optional<SensedEvent> SenseEvent(const Burst::Deed& deed, const SceneChanges& changes);
  bool LearnName(const Event& event);
  bool LearnTopic(const Event& event);

  const World& world_;
  const v1::Kind& kind_;
  const bool player_;
  bool locates_exits_ = player_;
  v1::Disposition disposition_;
  bool disposition_changed_ = false;
  // The next update must read everything again.
  bool stale_ = false;
  bool forecast_due_ = false;
  const AttributeReader reader_;

  // What the scene keeps, however poorly it is received.
  Handle focus_ = Handle::kNone;
  Handle named_ = Handle::kNone;
  std::vector<std::pair<Handle, Time>> actors_;

  // From the last batch.
  Handle self_ = Handle::kNone;
  Time time_;
  Time stepped_at_;
  std::shared_ptr<const StimulusSnapshot> snapshot_;
  std::shared_ptr<const Sources> at_hand_;
  std::shared_ptr<const v1::Glimpse> glimpse_;
  std::optional<Strides> skipped_;

  std::shared_ptr<SenseModel> sense_model_;
  // The sense model differs from that of the last update of the scene.
  bool observer_changed_ = false;
  bool observer_moved_ = false;
  SceneTracker tracker_;
  Time whole_update_at_, near_update_at_;
  int near_updates_;
  // Some of the scene was put off in the last update.
  bool behind_ = false;
  std::shared_ptr<const EncodedStimuli> ambient_;
  bool shines_ = false;
  Scene surroundings_;
  // Null when stale.
  mutable std::shared_ptr<const Scene> scene_;

  // Empty, or the hidden door that the observer last named.
  Aliases named_door_;
  Attention attention_;
  SensoryMemory memory_;
  RecentEvents recent_;
  std::vector<KeptBurst> bursts_;
  Time bursts_expire_ = Time::max();
};

}  // namespace umwelt
