#include "actors/rules/place/state/blockers.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "actors/rules/bulk/estimate.h"

namespace umwelt {
namespace {

bool IsDoorLike(const v1::Kind& kind) {
  return kind.closure() != v1::CLOSURE_UNSPECIFIED && !kind.container();
}

bool BlocksByDefault(const v1::Kind& kind) {
  // An estimate for a cube of 2 m may come out a little short.
  constexpr double kRounding = 1e-6;
  if (kind.creature() || kind.portable() || kind.container()) return false;
  return IsDoorLike(kind) ||
         (kind.bulk().role() == v1::Bulk::ROLE_UNSPECIFIED && !bulk::IsFluid(kind.bulk()) &&
          kind.bulk().actual_volume().value() >= kBlockingVolume - kRounding);
}

// Empty if it blocks nothing. Whatever can walk would only wall itself in.
std::string_view BlockingTerrainOf(const Entity& entity) {
  const v1::Kind& kind = *entity.kind;
  const double speed = entity.state.has_speed() ? entity.state.speed() : kind.speed();
  if (entity.player() || (kind.creature() && speed > 0)) return {};
  if (entity.exit != nullptr && (entity.exit->door().empty() || !entity.exit->has_area()))
    return {};
  if (kind.has_blocks()) return kind.blocks().terrain();
  return entity.exit != nullptr || BlocksByDefault(kind) ? "wall" : "";
}

Vec BlockedSizeOf(const v1::Kind& kind) {
  if (kind.blocks().has_size()) return FromProto(kind.blocks().size());
  if (IsDoorLike(kind)) return {};
  const double side =
      std::min(kind.bulk().longest().value(), std::sqrt(kind.bulk().frontal_area().value()));
  return {side, side};
}

}  // namespace

std::optional<Blocker> BlockerOf(const World& world, const Ground& ground, const Entity& entity) {
  const bool open = IsDoorLike(*entity.kind) && !entity.shut();
  if (entity.holder != nullptr) return std::nullopt;
  const Vec spot = FromProto(entity.state.motion().to());
  std::optional<Blocker> blocker = BlockerAt(world, ground, entity, spot);
  if (!open || !blocker) return blocker;
  // A door that was put in a wall is the way through it.
  if (entity.exit != nullptr || ground.SpeedAt(ground.CellAt(spot)) > 0) return std::nullopt;
  blocker->terrain = FindTerrain(world, "floor").value();
  return blocker;
}

std::optional<Blocker> BlockerAt(const World& world, const Ground& ground, const Entity& entity,
                                 Vec spot) {
  const std::string_view key = BlockingTerrainOf(entity);
  const std::optional<TerrainId> terrain = key.empty() ? std::nullopt : FindTerrain(world, key);
  if (!terrain) return std::nullopt;
  if (entity.exit == nullptr)
    return Blocker{ground.CellsUnder(spot, BlockedSizeOf(*entity.kind)), *terrain};

  const Outline area(entity.exit->area());
  const Cell anchor = ground.CellAt(spot);
  const CellBox under =
      ground.CellsUnder((area.low() + area.high()) * 0.5, area.high() - area.low());
  return Blocker{Union(under, {anchor, anchor}), *terrain, area, anchor};
}

}  // namespace umwelt
