// Tells one player of the ground of one Place, or of one landscape.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "actors/rules/core/frame.h"
#include "actors/rules/perception/ground_sight.h"
#include "actors/rules/percepts/known_ground.h"
#include "actors/rules/percepts/public_map.h"

namespace umwelt {

class GroundWriter {
 public:
  static constexpr Millis kInterval{200};
  // Of a public map, in each interval. What may be in sight never waits.
  static constexpr size_t kPublicBytes = 48'000;

  // The observer's Place must have ground.
  GroundWriter(const World& world, const Perceiver& senses);

  // The observer has stepped over a border, so the cells come from another Place.
  void OnStepped() { sight_.emplace(world_, senses_); }
  // For a player who keeps the cells that an earlier writer has sent.
  void Save(v1::Continuation& continuation) const;
  void Resume(const v1::Continuation& continuation);

  // Adds percepts for what is new. If another call is sure to come, some or all may wait for it.
  void Write(Time now, bool more_to_come, std::vector<EncodedPercept>& percepts);
  // Adds the next share of a public map, if that is due.
  void Advance(Time now, std::vector<EncodedPercept>& percepts);
  // When to call Advance, while some of a public map is unsent.
  std::optional<Time> NextDue() const;

  // What the player takes a cell to be. Null if it is unknown, forgotten or outside.
  const v1::Terrain* Recall(Cell cell) const;

 private:
  Cell Here() const;
  void WritePublicTiles(Time now, std::vector<EncodedPercept>& percepts);
  // Row by row.
  std::vector<Cell> LookForNews();
  // Describes the terrain in the patch, if no earlier one has.
  uint32_t NumberOf(TerrainId terrain, v1::GroundPatch& patch);

  const World& world_;
  const Perceiver& senses_;
  // Always present.
  std::optional<GroundSight> sight_;
  // On a public map, only the cells that have been seen to differ from it.
  KnownGround known_;
  // Null unless the map is public.
  std::shared_ptr<const PublicMap> public_map_;
  std::vector<size_t> unsent_tiles_;
  // By their numbers. The world's own numbers would tell of terrains that have not been seen.
  std::vector<TerrainId> terrains_;
  Time due_;
  Time tiles_due_;
};

}  // namespace umwelt
