// The handles by which one player knows the things in its scene.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "actors/rules/perception/scene.h"

namespace umwelt {

// A Place's own handle for an entity would tell a client that what has come back into its scene is
// what left it. So a player gets that handle only for a thing that its character recognises, and
// for any other a new one each time. Either kind lasts for as long as the thing stays in the scene.
class HandleTable {
 public:
  // How many recognised things keep a handle of the second kind while they are out of the scene.
  static constexpr size_t kMaxRemembered = 64;

  // Begins again with the things of a new Place.
  void Enter(const Scene& scene);
  // Goes on from an earlier table, which had `given` these handles for some of the things.
  void Resume(const Scene& scene, const std::map<Handle, Handle>& given, uint64_t last_made);
  uint64_t last_made() const { return last_made_; }
  void Add(const Thing& thing);
  void Remove(const Thing& thing);

  // Each gives kNone for what is not in the scene.
  Handle ToPlayer(Handle handle) const;
  Handle FromPlayer(Handle handle) const;
  // Whether the player's handle for a thing in the scene is the Place's.
  bool IsPlain(Handle handle) const { return ToPlayer(handle) == handle; }
  bool has_aliases() const { return !from_alias_.empty(); }

 private:
  absl::flat_hash_map<Handle, Handle> to_player_;
  // The reverse, only for the handles that differ.
  absl::flat_hash_map<Handle, Handle> from_alias_;
  // By Thing::known_as, oldest first.
  std::vector<std::pair<Handle, Handle>> remembered_;
  // A new handle depends on nothing but the observer and how many it has had.
  uint64_t last_made_ = 0;
};

}  // namespace umwelt
