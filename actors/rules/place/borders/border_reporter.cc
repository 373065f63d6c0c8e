#include "actors/rules/place/borders/border_reporter.h"

#include <utility>

#include "actors/rules/place/travel/stretch.h"

namespace umwelt {

v1::Carryover CarryoverOf(PlaceContext& place, Entity& entity) {
  const PerceptionState& shown = *place.lasting().StateOf(entity);
  v1::Carryover carried;
  carried.set_handle(Raw(entity.handle));
  carried.set_known_as(Raw(shown.known_as));
  carried.set_secret(shown.secret != 0 ? shown.secret : Raw(place.contents().HandleOf(0)));
  carried.set_steps(entity.state.carryover().steps());
  return carried;
}

v1::BorderNews::Tree TreeToTell(PlaceContext& place, Entity& root) {
  v1::BorderNews::Tree tree;
  for (Entity* entity : TreeOf(root)) {
    v1::Row& row = *tree.add_rows();
    row.set_id(Raw(entity->id));
    if (entity != &root) row.set_parent(Raw(entity->holder->id));
    v1::EntityState& state = *row.mutable_state() = entity->state;
    *state.mutable_carryover() = CarryoverOf(place, *entity);
    state.clear_inner();
    state.clear_walk();
    state.clear_driver_log();
    if (state.has_character()) state.mutable_character()->Clear();
  }
  tree.set_footsteps(root.footsteps);
  if (root.exit != nullptr) tree.set_exit(root.exit->direction());
  return tree;
}

BorderReporter::BorderReporter(PlaceContext& place, const v1::Place& neighbour)
    : place_(place),
      beyond_(BoundsOf(neighbour)),
      overlap_(place.world().LandscapeOf(neighbour).definition().overlap()) {}

void BorderReporter::BeginAgain() {
  number_ = 0;
  told_.clear();
  told_edits_.reset();
  for (const Entity& entity : place_.entities()) OnTouched(entity.handle, true);
}

// By the whole stretch that it is on, so nothing need be looked at while it walks.
bool BorderReporter::IsNear(const Entity& root) const {
  if (root.holder != nullptr || (root.exit != nullptr && root.exit->door().empty())) return false;
  const Motion motion = root.motion();
  return beyond_.MetresFrom(motion.At(place_.now()), motion.to) <= overlap_;
}

void BorderReporter::OnTouched(Handle root, bool changed) {
  const Entity* entity = place_.contents().Find(root);
  if (told_.contains(root) || (entity != nullptr && IsNear(*entity))) touched_[root] |= changed;
}

void BorderReporter::OnAction(const v1::Stimulus& stimulus, Entity& origin) {
  if (!IsNear(origin.outermost())) return;
  v1::BorderNews::Act& act = acts_.emplace_back();
  *act.mutable_stimulus() = stimulus;
  act.set_origin(Raw(origin.handle));
}

void BorderReporter::OnStepped(Handle root) {
  touched_.erase(root);
  if (told_.erase(root) > 0) stepped_.push_back(root);
}

bool BorderReporter::pending() const {
  return urgent() || !touched_.empty() || told_edits_ != place_.own_ground()->edits();
}

v1::BorderNews::Cells BorderReporter::CellsToTell() const {
  const Ground& bare = place_.own_ground()->bare();
  v1::BorderNews::Cells cells;
  for (const Cell cell : place_.own_ground()->changed()) {
    if (beyond_.MetresFrom(bare.CentreOf(cell)) > overlap_ + kMaxStretchMetres) continue;
    v1::CellState& told = *cells.add_cells();
    told.set_column(cell.column);
    told.set_row(cell.row);
    told.set_terrain(bare.TerrainAt(cell).key());
  }
  return cells;
}

std::vector<v1::BorderNews> BorderReporter::Take() {
  std::vector<v1::BorderNews> all(1);
  const uint64_t edits = place_.own_ground()->edits();
  if (std::exchange(told_edits_, edits) != edits) *all.back().mutable_cells() = CellsToTell();

  std::vector<Handle> gone;
  int rows = 0;
  for (const auto& [handle, changed] : std::exchange(touched_, {})) {
    if (rows >= kMaxRowsInNews) {
      all.emplace_back();
      rows = 0;
    }
    Entity* entity = place_.contents().Find(handle);
    if (entity == nullptr || !IsNear(*entity)) {
      if (told_.erase(handle) > 0) gone.push_back(handle);
    } else if (told_.insert(handle).second || changed) {
      rows += (*all.back().add_trees() = TreeToTell(place_, *entity)).rows_size();
    } else {
      v1::BorderNews::Move& move = *all.back().add_moves();
      move.set_handle(Raw(handle));
      *move.mutable_motion() = entity->state.motion();
      move.set_facing(entity->state.facing());
      move.set_footsteps(entity->footsteps);
    }
  }
  v1::BorderNews& last = all.back();
  for (v1::BorderNews::Act& act : std::exchange(acts_, {})) *last.add_acts() = std::move(act);
  for (const Handle handle : gone) last.add_gone(Raw(handle));
  for (const Handle handle : std::exchange(stepped_, {})) last.add_stepped(Raw(handle));
  for (v1::BorderNews& news : all) news.set_number(++number_);
  return all;
}

}  // namespace umwelt
