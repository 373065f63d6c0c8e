// Action stimuli, as a Place hands them to its listeners.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "actors/rules/ground/ground.h"
#include "actors/rules/stimuli/bounds.h"
#include "actors/rules/stimuli/perception_state.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt {

// What an observer makes of an action. It is cached there, for those who perceive it alike.
struct Event;

// See perception/shared_reading.h.
struct SharedReading {
  // The reading is valid within `near` of `origin` at `time`, for observers whose scene has the
  // subject as `taken_for`. If that is null, they must also have the same name for `identity`.
  Vec origin;
  Time time;
  double near;
  Handle subject;
  // Where the first observer's scene has the subject. In a crowd, most have it there too.
  size_t position;
  const Thing* taken_for;
  EntityId identity;
  uint64_t name_hash;

  uint64_t stimulus;
  const v1::Sense* sense;
  std::shared_ptr<const Event> event;
};

// An action stimulus.
struct Emission {
  const v1::Medium* medium = nullptr;
  v1::Stimulus stimulus;
  // Null if the stimulus comes from all around.
  SourcePtr origin;
  // As it was then, so that a door that opens later shows nothing of it. Null if there is none.
  std::shared_ptr<const Ground> ground;
  // The relays in this Place have had the stimulus before, so only senses receive it.
  bool repeated = false;
  // For a visual medium: where the action's object and target are, if they are in this Place.
  std::optional<LineEnd> object_at, target_at;

  using ReadingKey =
      std::tuple<v1::Strength, double, const Thing*, const Thing*, const Thing*, const Thing*>;
  Memo<ReadingKey, Event> readings;
  // Keyed by SenseModel::share_key.
  Memo<uint64_t, SharedReading> shared_readings;
};

// Some actions in order, indexed so that a listener need not look at those that are far away.
class Burst {
 public:
  // One action, in all its media.
  struct Deed {
    std::span<const Emission> emissions;
    // What it comes from, and whether that seems to be a creature. kNone for all around.
    Handle origin;
    bool by_creature;
    // It is in some medium besides the visual ones and those that need contact.
    bool audible;
    // As in the stimulus.
    uint64_t series;

    bool Involves(Handle party) const;
  };

  // The emissions of one action are adjacent.
  Burst(const World& world, std::vector<Emission> emissions);
  Burst(const Burst&) = delete;
  Burst& operator=(const Burst&) = delete;

  const std::vector<Emission>& emissions() const { return emissions_; }
  const std::vector<Deed>& deeds() const { return deeds_; }
  bool audible() const { return !audible_peaks_.empty(); }
  const PeakIntensities& visual_peaks() const { return visual_peaks_; }
  const PeakIntensities& audible_peaks() const { return audible_peaks_; }

  bool Has(const v1::Medium& medium) const;
  // None of the actions is nearer than this.
  double MetresFrom(Vec spot) const { return all_around_ ? 0 : box_.MetresFrom(spot); }
  // The deeds that have an entity as their subject, object or target.
  std::span<const std::pair<Handle, const Deed*>> Involving(Handle party) const;
  // In order: those that involve `party`, and all others but creatures' deeds that are more than
  // `metres` away.
  std::vector<const Deed*> Around(Vec spot, double metres, Handle party) const;

 private:
  std::vector<Emission> emissions_;
  std::vector<Deed> deeds_;
  std::vector<const v1::Medium*> media_;
  PeakIntensities visual_peaks_, audible_peaks_;
  BoundingBox box_;
  bool all_around_ = false;
  // Sorted by party.
  std::vector<std::pair<Handle, const Deed*>> by_party_;
  // Creatures' deeds from west to east, and the others.
  std::vector<std::pair<Vec, const Deed*>> by_spot_;
  std::vector<const Deed*> others_;
};

}  // namespace umwelt
