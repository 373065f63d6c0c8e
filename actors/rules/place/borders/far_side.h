// What a Place knows of one neighbour: its ghosts and its cells.
#pragma once

#include <vector>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// The ghost of one that is on its way into another Place lasts this long without news from there.
inline constexpr Millis kGhostInTransitLasts = std::chrono::seconds(2);

void AwaitNewsOf(PlaceContext& place, Entity& ghost);

class FarSide {
 public:
  FarSide(PlaceContext& place, const v1::Place& neighbour) : place_(place), owner_(neighbour) {}

  // Returns false, and changes nothing, if some news before this has been missed.
  bool Apply(const v1::BorderNews& news);
  // What blocks cells stays, or one would see through doors that are shut.
  void Fade();

 private:
  void RemoveGhosts(bool even_blockers);
  void SetCells(const v1::BorderNews::Cells& cells);
  void Add(const v1::BorderNews::Tree& tree);
  void Replay(const v1::BorderNews::Act& act);
  // Null unless it is this neighbour's, and stands there.
  Entity* FindRoot(uint64_t handle) const;

  PlaceContext& place_;
  const v1::Place& owner_;
  // Those of the last news.
  uint64_t run_ = 0;
  uint64_t number_ = 0;
  std::vector<Cell> changed_cells_;
};

}  // namespace umwelt
