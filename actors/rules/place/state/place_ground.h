// A Place's own ground: its map, the cells that scripts have changed, and the things that block.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <vector>

#include "actors/rules/ground/ground.h"
#include "actors/rules/place/state/blockers.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

class PlaceGround {
 public:
  // How many cells may differ from the map. They are all in the Place's one row.
  static constexpr size_t kMaxChangedCells = 16384;

  struct Change {
    // Every cell that has changed is in it.
    CellBox box;
    std::shared_ptr<const Ground> before;
  };

  // The Place must have ground.
  PlaceGround(const World& world, const v1::Place& place);

  // With all that stands on it.
  const Ground& cells() const { return covered_; }
  // Without the things that block, and as the world files have it.
  const Ground& bare() const { return bare_; }
  const Ground& map() const { return *map_; }
  size_t changed_cells() const { return stored_.size(); }

  // Applies the stored cells, and drops those that the world files no longer allow.
  void Restore(v1::PlaceState& state);
  // Returns false, and changes nothing, if that would pass kMaxChangedCells.
  bool SetCell(Cell cell, TerrainId terrain, v1::PlaceState& state);

  // Rises with each of those changes.
  uint64_t edits() const { return edits_; }
  // In no particular order.
  auto changed() const { return std::views::keys(stored_); }

  // In a landscape: a cell as the Place that runs it has it, and the plots that none may enter.
  void SetCellBeyond(Cell cell, TerrainId terrain);
  void SetBarred(std::vector<CellBox> plots);

  // Where blockers overlap, the slowest terrain counts, and of those the most opaque.
  void AddBlocker(uint64_t visit, const Blocker& blocker);
  void RemoveBlocker(uint64_t visit, CellBox box);

  // Some cell of its own that can be walked, if there is any.
  std::optional<Cell> AnyWalkable();

  // A copy for the senses. It is the same one as last time if nothing has changed.
  const std::shared_ptr<const Ground>& Share();
  // What has changed since the last call.
  std::optional<Change> TakeChange();

 private:
  // Blockers are indexed by squares of this many cells across.
  static constexpr int kSquareSide = 16;

  template <typename Visit>
  static void ForEachSquare(CellBox box, const Visit& visit);
  bool Outranks(TerrainId terrain, TerrainId other) const;
  void Repaint(CellBox box);

  Cell CellOf(const v1::CellState& stored) const;

  const World& world_;
  const CellBox own_;
  // What the stored cells count from. See OriginOf.
  const Cell origin_;
  uint64_t edits_ = 0;
  Ground bare_;
  const std::shared_ptr<const Ground> map_;
  Ground covered_;
  // For each changed cell, its index in PlaceState.cells.
  std::map<Cell, int> stored_;
  // By square, and then by visit.
  std::map<Cell, std::map<uint64_t, Blocker>> blockers_;

  // Null when stale.
  std::shared_ptr<const Ground> shared_;
  Change change_;
  // No cell before this one, row by row, could be walked when it was looked at.
  Cell walkable_;
};

}  // namespace umwelt
