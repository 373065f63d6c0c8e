// The copies of regions that one shard runs.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "actors/place_group.h"

namespace umwelt {

// A copy opens when something arrives in it, and is its rows in the store from then on. So a shard
// that is loaded runs the copies that it finds. Safe to call from any thread; never blocks.
class Instances : public std::enable_shared_from_this<Instances> {
 public:
  using Group = std::shared_ptr<const PlaceGroup>;

  explicit Instances(std::shared_ptr<ShardContext> host) : host_(std::move(host)) {}

  // Takes their rows out of `rows`.
  void Load(RowsByPlace& rows);
  // Opens the copy if need be. If that is ending, another follows it.
  void Arrive(const Templates::Copy& copy, const std::shared_ptr<const v1::PlaceMessage>& notice);
  // Null unless it is open. With `entering`, it is kept from ending.
  Group Find(const Templates::Copy& copy, bool entering = false);
  std::vector<Group> All() const;
  // From now on, none opens or ends.
  void Freeze();

 private:
  struct Key {
    const v1::Region* region;
    uint64_t number;

    bool operator<(const Key& other) const {
      return std::tie(number, region->key()) < std::tie(other.number, other.region->key());
    }
  };

  struct Open {
    void NoteUse(Time now) { idle_since = std::max(idle_since, now); }

    // Only one of these is set.
    Group places;
    Group ending;
    // It has had no player since.
    Time idle_since;
    std::unique_ptr<GaugeGuard> gauge;
    // While it is ending: the notices of arrivals, one for each traveller.
    std::map<uint64_t, std::shared_ptr<const v1::PlaceMessage>> next;
  };

  Key KeyOf(const Templates::Copy& copy) const;
  // These two need the lock.
  Open& Start(Key key, const std::string& name, RowsByPlace& rows);
  void CheckLater(Key key);
  void Check(Key key);
  Group PlacesOf(Key key) const;
  void LookForPlayers(Key key, Time began);
  void OnChecked(Key key, Time began, bool occupied);
  void End(Key key);
  void OnEnded(Key key);

  const std::shared_ptr<ShardContext> host_;
  mutable std::mutex mutex_;
  std::map<Key, Open> open_;
  bool frozen_ = false;
};

}  // namespace umwelt
