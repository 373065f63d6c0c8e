// The things that one observer attends to, kept up to date at a cost that does not grow with the
// Place.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "actors/rules/perception/attention.h"
#include "actors/rules/perception/scene_changes.h"
#include "actors/rules/perception/sighting.h"

namespace umwelt {

// Attention is finite. The tracker keeps the best received creatures, up to a limit, and as many
// other things. Besides those it keeps what is at hand, doors, images, and what it is told to.
class SceneTracker {
 public:
  // A search gives up after this many sources for each that the scene can hold.
  static constexpr size_t kSearchedPerThing = 4;
  // In a patient search, this many sources that are not perceived count as one.
  static constexpr size_t kPatience = 16;
  // A group is busy if following all that moves in it takes more sightings than this, and than half
  // its limit. Then only the nearest, a quarter of its limit, are followed at every update.
  static constexpr size_t kBusySightings = 48;

  // Which of the limits a thing counts against.
  enum Group : uint8_t { kCreatures, kThings, kKept, kImages };

  struct Entry {
    Handle handle;
    // Null for an image of the ambience at a relay's far end.
    ThingPtr thing;
    SourcePtr source;
    // As in Sighting.
    uint64_t looks = 0;
    uint64_t place = 0;
    float metres = 0;
    // Zero once the source is not perceived.
    float score = 0;
    // Its position in the scene: a visit, and then a number among those that are not recognised.
    uint64_t visit = 0;
    uint32_t sighted = 0;
    Group group = kKept;
    bool shines = false;
    bool moving = false;
    // Neither's walk can change how the source is received.
    bool steady = false;
    // It is kept only because the tracker was told to.
    bool pinned = false;
    // Within an update: what must be read again.
    bool fresh = true;
    bool new_looks = true;
    bool new_place = true;
  };

  // How much to bring up to date. What is put off stays as it was last perceived.
  enum class Extent { kMentioned, kNear, kAll };

  struct Input {
    const StimulusSnapshot& snapshot;
    const Sources* at_hand;
    const Attention::Context& senses;
    Extent extent;
    // The observer may receive even an unchanged source otherwise than before.
    bool observer_changed;
    // It has only come farther on its walk.
    bool observer_moved;
    // It may also read the same reception otherwise, as when it has learnt a name.
    bool reread;
    // Search on past what walls or an arc hide, which may be much.
    bool patient;
    // What to keep, if it is perceived at all.
    std::span<const Handle> kept;
    // What is in this thing comes before other things. kNone for none.
    Handle container;
    // The parties to new events, which are brought up to date whatever the extent.
    std::span<const Handle> mentioned;
  };

  explicit SceneTracker(size_t limit) : limit_(limit) {}

  void Update(const Input& input, Attention& attention, SceneChanges& changes);
  // Gives the scene this order, and leaves any others after these. Visits are then the order of
  // whatever comes later, so this must be called when they are another Place's.
  void Reorder(std::span<const Handle> first = {});
  void Clear() { *this = SceneTracker(limit_); }

  // In the order of the scene.
  const std::vector<Entry>& entries() const { return entries_; }
  // Null if it is not in the scene.
  const ThingPtr& Find(Handle handle) const;
  // The same, but quicker if the guess at its position in `entries` is right.
  const ThingPtr& Find(Handle handle, size_t guess) const {
    return guess < entries_.size() && entries_[guess].handle == handle ? entries_[guess].thing
                                                                       : Find(handle);
  }
  // The size of `entries` if there is none.
  size_t IndexOf(Handle handle) const;

  // Whether something may have been left out, although it can be perceived.
  bool overflowed(Group group) const { return groups_[group].overflowed; }
  bool overflowed() const { return overflowed(kCreatures) || overflowed(kThings); }
  // Whether a limit is reached. Unlike `overflowed`, this depends on nothing that is unperceived.
  bool full(Group group) const { return groups_[group].size >= limit_; }
  bool full() const { return full(kCreatures) || full(kThings); }
  // Whether an update of less than everything would save any work.
  bool busy() const {
    return std::min(groups_[kCreatures].near_metres, groups_[kThings].near_metres) < kEverywhere;
  }
  // How many sightings the last whole update took.
  size_t effort() const { return effort_; }
  bool shines() const { return shines_; }
  double farthest_creature() const { return farthest_creature_; }

 private:
  static constexpr float kEverywhere = std::numeric_limits<float>::infinity();
  // Up to this many entries, a linear search is as fast as an index.
  static constexpr size_t kFewEntries = 16;

  struct GroupState {
    size_t size = 0;
    bool overflowed = false;
    // The version of the group's tree at the last whole search.
    uint64_t searched = 0;
    float near_metres = kEverywhere;
  };
  // What an update has done to the scene.
  struct Turnover {
    bool dropped = false;
    bool added_creature = false;
  };
  class Updater;
  class Reader;

  // In scene_tracker_reading.cc.
  Turnover Read(const Input& input, Attention& attention, SceneChanges& changes);

  void Reindex();

  size_t limit_;
  std::vector<Entry> entries_;
  absl::flat_hash_map<Handle, uint32_t> index_;
  std::array<GroupState, 2> groups_;
  uint32_t sightings_ = 0;
  uint32_t effort_ = 0;
  float farthest_creature_ = 0;
  bool shines_ = false;
  // Since the last whole update: the observer has changed, or what the scene holds has.
  bool observer_changed_ = false;
  bool observer_moved_ = false;
  bool scores_changed_ = false;
};

}  // namespace umwelt
