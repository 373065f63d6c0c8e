#include "actors/rules/place/state/place_ground.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "actors/rules/stimuli/media.h"

namespace umwelt {

// Each Ground is shared before it is changed, so neither writes to the chunks of the map.
PlaceGround::PlaceGround(const World& world, const v1::Place& place)
    : world_(world),
      own_(CellsOf(place)),
      origin_(place.plot().whole().empty() ? own_.first : Cell()),
      bare_(world, place),
      map_(bare_.Share()),
      covered_(*map_),
      shared_(covered_.Share()),
      change_{.before = shared_},
      walkable_(own_.first) {}

Cell PlaceGround::CellOf(const v1::CellState& stored) const {
  return {origin_.column + static_cast<int>(stored.column()),
          origin_.row + static_cast<int>(stored.row())};
}

void PlaceGround::Restore(v1::PlaceState& state) {
  google::protobuf::RepeatedPtrField<v1::CellState> cells;
  cells.Swap(state.mutable_cells());
  for (const v1::CellState& stored : cells) {
    const std::optional<TerrainId> terrain = FindTerrain(world_, stored.terrain());
    if (terrain && own_.Contains(CellOf(stored))) SetCell(CellOf(stored), *terrain, state);
  }
}

bool PlaceGround::SetCell(Cell cell, TerrainId terrain, v1::PlaceState& state) {
  if (bare_.IdAt(cell) == terrain) return true;
  if (!stored_.contains(cell) && stored_.size() >= kMaxChangedCells) return false;
  auto& cells = *state.mutable_cells();
  const int index = stored_.try_emplace(cell, cells.size()).first->second;
  if (terrain == map_->IdAt(cell)) {
    cells.SwapElements(index, cells.size() - 1);
    stored_[CellOf(cells[index])] = index;
    stored_.erase(cell);
    cells.RemoveLast();
  } else {
    v1::CellState& stored = index < cells.size() ? cells[index] : *cells.Add();
    stored.set_column(cell.column - origin_.column);
    stored.set_row(cell.row - origin_.row);
    stored.set_terrain(world_.content().terrains(terrain).key());
  }
  bare_.Set(cell, terrain);
  Repaint({cell, cell});
  ++edits_;
  return true;
}

void PlaceGround::SetCellBeyond(Cell cell, TerrainId terrain) {
  bare_.Set(cell, terrain);
  Repaint({cell, cell});
}

void PlaceGround::SetBarred(std::vector<CellBox> plots) {
  covered_.SetBarred(std::move(plots));
  shared_ = nullptr;
  change_.box = Union(change_.box, own_);
}

// Calls `visit` with each square that the box overlaps, and the part of the box that is in it.
template <typename Visit>
void PlaceGround::ForEachSquare(CellBox box, const Visit& visit) {
  for (int row = box.first.row / kSquareSide; row <= box.last.row / kSquareSide; ++row) {
    for (int column = box.first.column / kSquareSide; column <= box.last.column / kSquareSide;
         ++column) {
      const Cell first{column * kSquareSide, row * kSquareSide};
      visit(Cell{column, row},
            CellBox{{std::max(first.column, box.first.column), std::max(first.row, box.first.row)},
                    {std::min(first.column + kSquareSide - 1, box.last.column),
                     std::min(first.row + kSquareSide - 1, box.last.row)}});
    }
  }
}

void PlaceGround::AddBlocker(uint64_t visit, const Blocker& blocker) {
  ForEachSquare(blocker.box,
                [&](Cell square, CellBox /*part*/) { blockers_[square].emplace(visit, blocker); });
  Repaint(blocker.box);
}

void PlaceGround::RemoveBlocker(uint64_t visit, CellBox box) {
  ForEachSquare(box, [&](Cell square, CellBox /*part*/) {
    blockers_[square].erase(visit);
    if (blockers_[square].empty()) blockers_.erase(square);
  });
  Repaint(box);
}

bool PlaceGround::Outranks(TerrainId terrain, TerrainId other) const {
  const auto rank = [this](TerrainId id) {
    const v1::Terrain& ranked = world_.content().terrains(id);
    return std::tuple(ranked.speed(), Passes(ranked, kLight), id);
  };
  return terrain != other && rank(terrain) < rank(other);
}

void PlaceGround::Repaint(CellBox box) {
  ForEachSquare(box, [this](Cell square, CellBox part) {
    const auto here = blockers_.find(square);
    const auto terrain_at = [&](Cell cell) {
      if (here == blockers_.end()) return bare_.IdAt(cell);
      std::optional<TerrainId> top;
      for (const auto& [visit, blocker] : here->second) {
        if (blocker.Covers(bare_, cell) && (!top || Outranks(blocker.terrain, *top)))
          top = blocker.terrain;
      }
      return top.value_or(bare_.IdAt(cell));
    };
    for (Cell cell = part.first; cell.row <= part.last.row; ++cell.row) {
      for (cell.column = part.first.column; cell.column <= part.last.column; ++cell.column) {
        const TerrainId terrain = terrain_at(cell);
        if (terrain == covered_.IdAt(cell)) continue;
        covered_.Set(cell, terrain);
        shared_ = nullptr;
        change_.box = Union(change_.box, {cell, cell});
        if (covered_.SpeedAt(cell) > 0 && own_.Contains(cell) && cell.row <= walkable_.row)
          walkable_ = {own_.first.column, cell.row};
      }
    }
  });
}

std::optional<Cell> PlaceGround::AnyWalkable() {
  while (own_.Contains(walkable_)) {
    if (covered_.SpeedAt(walkable_) > 0) return walkable_;
    if (++walkable_.column > own_.last.column) walkable_ = {own_.first.column, walkable_.row + 1};
  }
  return std::nullopt;
}

const std::shared_ptr<const Ground>& PlaceGround::Share() {
  if (shared_ == nullptr) shared_ = covered_.Share();
  return shared_;
}

std::optional<PlaceGround::Change> PlaceGround::TakeChange() {
  if (change_.box.empty()) return std::nullopt;
  return std::exchange(change_, {.before = Share()});
}

}  // namespace umwelt
