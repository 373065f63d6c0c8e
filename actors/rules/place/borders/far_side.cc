#include "actors/rules/place/borders/far_side.h"

#include <algorithm>
#include <utility>

namespace umwelt {

void AwaitNewsOf(PlaceContext& place, Entity& ghost) {
  // News replaces the ghost, and that cancels the timer.
  place.timers().Set({ghost.handle, Timers::Purpose::kGhost}, place.now() + kGhostInTransitLasts,
                     [&place, &ghost] { place.RemoveGhost(ghost); });
}

bool FarSide::Apply(const v1::BorderNews& news) {
  if (news.number() != 1 && (news.run() != run_ || news.number() != number_ + 1)) return false;
  run_ = news.run();
  number_ = news.number();
  if (number_ == 1) RemoveGhosts(true);
  if (news.has_cells()) SetCells(news.cells());
  for (const v1::BorderNews::Tree& tree : news.trees()) Add(tree);
  for (const v1::BorderNews::Move& move : news.moves()) {
    if (Entity* ghost = FindRoot(move.handle())) place_.MoveGhost(*ghost, move);
  }
  place_.ShareGround();
  for (const v1::BorderNews::Act& act : news.acts()) Replay(act);
  for (const uint64_t handle : news.gone()) {
    if (Entity* ghost = FindRoot(handle)) place_.RemoveGhost(*ghost);
  }
  for (const uint64_t handle : news.stepped()) {
    if (Entity* ghost = FindRoot(handle)) AwaitNewsOf(place_, *ghost);
  }
  return true;
}

void FarSide::Fade() {
  run_ = 0;
  RemoveGhosts(false);
}

void FarSide::RemoveGhosts(bool even_blockers) {
  std::vector<Handle> roots;
  for (const auto& [visit, ghost] : place_.contents().ghosts()) {
    if (even_blockers || ghost.footprint.empty()) roots.push_back(ghost.handle);
  }
  for (const Handle handle : roots) {
    if (Entity* ghost = FindRoot(Raw(handle))) place_.RemoveGhost(*ghost);
  }
}

void FarSide::SetCells(const v1::BorderNews::Cells& cells) {
  PlaceGround& ground = *place_.own_ground();
  std::vector<Cell> before = std::exchange(changed_cells_, {});
  for (const v1::CellState& told : cells.cells()) {
    const Cell cell{static_cast<int>(told.column()), static_cast<int>(told.row())};
    ground.SetCellBeyond(changed_cells_.emplace_back(cell),
                         FindTerrain(place_.world(), told.terrain()).value());
  }
  std::ranges::sort(changed_cells_);
  for (const Cell cell : before) {
    if (!std::ranges::binary_search(changed_cells_, cell))
      ground.SetCellBeyond(cell, ground.map().IdAt(cell));
  }
}

// News from the Place that an entity has left may come after the entity itself, or after news from
// the Place that it has stepped into.
void FarSide::Add(const v1::BorderNews::Tree& tree) {
  const v1::Carryover& root = tree.rows(0).state().carryover();
  const Entity* known = place_.contents().FindGhost(Handle{root.handle()});
  const auto is_here = [&](const v1::Row& row) {
    return place_.contents().Find(EntityId{row.id()}) != nullptr;
  };
  if ((known == nullptr || known->state.carryover().steps() <= root.steps()) &&
      std::ranges::none_of(tree.rows(), is_here)) {
    place_.AddGhost(tree, owner_);
  }
}

void FarSide::Replay(const v1::BorderNews::Act& act) {
  Entity* origin = place_.contents().FindGhost(Handle{act.origin()});
  if (origin == nullptr) return;
  place_.hooks().OnAction(act.stimulus(), origin);
  place_.dispatcher().Emit(act.stimulus(), origin);
}

Entity* FarSide::FindRoot(uint64_t handle) const {
  Entity* ghost = place_.contents().FindGhost(Handle{handle});
  return ghost != nullptr && ghost->owner == &owner_ && ghost->holder == nullptr ? ghost : nullptr;
}

}  // namespace umwelt
