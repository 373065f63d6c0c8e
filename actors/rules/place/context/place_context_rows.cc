// The part of PlaceContext that makes entities and ghosts from rows.
#include <utility>

#include "actors/rules/place/context/place_context.h"
#include "actors/rules/place/context/spots.h"

namespace umwelt {
namespace {

// A builder may have given the kind a lid or a lock, or taken one away, since the row was written.
v1::Closure ReconcileClosure(v1::Closure stored, const v1::Kind& kind) {
  if (kind.closure() == v1::CLOSURE_UNSPECIFIED) {
    return kind.container() ? stored : v1::CLOSURE_UNSPECIFIED;
  }
  return stored == v1::CLOSURE_UNSPECIFIED ? kind.closure() : stored;
}

// The builder may have shrunk the Place, or changed its part of a landscape.
Vec KeptWithin(const World& world, const v1::Place& place, Vec spot) {
  spot = ClampToPlace(place, spot);
  if (!place.has_plot()) return spot;
  const PlotBounds plot = BoundsOf(place);
  const bool known = plot.MetresFrom(spot) < world.LandscapeOf(place).definition().overlap();
  return known ? spot : plot.Clamp(spot);
}

}  // namespace

// A thing that has changed hands may be in another ghost's tree.
void PlaceContext::RemoveGhostsOf(const auto& rows) {
  for (const v1::Row& row : rows) {
    if (Entity* ghost = contents_.FindGhost(Handle{row.state().carryover().handle()}))
      Remove(*ghost);
  }
}

Entity& PlaceContext::AddRows(std::span<const v1::Row> rows, bool arriving) {
  if (arriving) RemoveGhostsOf(rows);
  for (const v1::Row& row : rows) {
    // It has had another handle since, if a shard has been loaded meanwhile.
    if (Entity* ghost = contents_.FindGhost(EntityId{row.id()})) Remove(*ghost);
    const v1::Kind& kind = world_.kind(row.state().kind());
    v1::EntityState state = row.state();
    if (!arriving || !definition_.has_plot()) state.clear_carryover();
    state.set_closure(ReconcileClosure(state.closure(), kind));
    ShiftPositions(state, OriginOf(definition_));
    hooks_.OnExpiryChanged(contents_.Add(EntityId{row.id()}, kind, std::move(state),
                                         contents_.Find(EntityId{row.parent()})));
  }
  Entity& root = *contents_.Find(EntityId{rows.front().id()});
  // A walk continues after its shard has moved, or over a border, but not through an exit.
  if (!root.state.has_motion()) root.state.clear_walk();
  if (root.state.has_walk()) hooks_.OnWalkResumed(root);
  const Vec spot = KeptWithin(world_, definition_, root.motion().At(now_));
  *root.state.mutable_motion() = ToProto(Motion::Resting(spot));
  UpdateFootprint(root);
  // The builder may have redrawn the map.
  if (NeedsFooting(root) && root.state.seat() == 0) {
    *root.state.mutable_motion()->mutable_to() =
        ToProto(NearestWalkableSpot(*this, spot, FrontalAreaOf(root)));
  }
  lasting_.OnMoved(root);
  for (const v1::Row& row : rows) hooks_.OnEntered(*contents_.Find(EntityId{row.id()}));
  return root;
}

Entity& PlaceContext::AddGhost(const v1::BorderNews::Tree& tree, const v1::Place& owner) {
  RemoveGhostsOf(tree.rows());
  absl::flat_hash_map<uint64_t, Entity*> by_id;
  for (const v1::Row& row : tree.rows()) {
    Entity* holder = by_id[row.parent()];
    by_id[row.id()] = &contents_.AddGhost(EntityId{row.id()}, world_.kind(row.state().kind()),
                                          row.state(), holder, owner);
  }
  Entity& root = *by_id.at(tree.rows(0).id());
  root.exit = tree.exit().empty() ? nullptr : FindExit(owner, tree.exit());
  root.footsteps = tree.footsteps();
  UpdateFootprint(root);
  lasting_.OnMoved(root);
  return root;
}

void PlaceContext::MoveGhost(Entity& ghost, const v1::BorderNews::Move& move) {
  *ghost.state.mutable_motion() = move.motion();
  ghost.state.set_facing(move.facing());
  ghost.footsteps = move.footsteps();
  UpdateFootprint(ghost);
  lasting_.OnMotion(ghost);
}

}  // namespace umwelt
