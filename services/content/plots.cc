#include "services/content/plots.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/landscape.h"
#include "actors/rules/core/limits.h"
#include "actors/rules/ground/outline.h"
#include "services/content/ground_keys.h"

namespace umwelt::content {
namespace {

void SetPlot(const v1::Landscape& landscape, CellBox cells, v1::Place& place) {
  v1::Plot& plot = *place.mutable_plot();
  plot.set_landscape(landscape.key());
  plot.set_column(cells.first.column);
  plot.set_row(cells.first.row);
  plot.set_columns(cells.last.column - cells.first.column + 1);
  plot.set_rows(cells.last.row - cells.first.row + 1);
  const v1::Ground& whole = landscape.ground();
  v1::Ground& ground = *place.mutable_ground();
  ground.clear_runs();
  ground.set_columns(whole.columns());
  ground.set_rows(whole.rows());
  *ground.mutable_terrains() = whole.terrains();
  place.mutable_extent()->set_x(static_cast<float>(whole.columns() * whole.cell()));
  place.mutable_extent()->set_y(static_cast<float>(whole.rows() * whole.cell()));
}

void CountFromLandscape(v1::Place& place, v1::World& world) {
  const auto shift = [origin = OriginOf(place)](v1::Point& point) {
    point = ToProto(FromProto(point) + origin);
  };
  const auto shift_site = [&](auto& site) {
    if (site.has_position()) shift(*site.mutable_position());
    if (site.has_area()) std::ranges::for_each(*site.mutable_area()->mutable_corners(), shift);
  };
  std::ranges::for_each(*place.mutable_exits(), shift_site);
  std::ranges::for_each(*place.mutable_population(), shift_site);
  for (v1::Playable& playable : *world.mutable_playable()) {
    if (playable.start() == place.key() && playable.has_position())
      shift(*playable.mutable_position());
  }
}

template <typename Entry>
void SortByKey(google::protobuf::RepeatedPtrField<Entry>& list) {
  std::sort(list.pointer_begin(), list.pointer_end(),
            [](const Entry* a, const Entry* b) { return a->key() < b->key(); });
}

class PlaceCutter {
 public:
  PlaceCutter(v1::Place whole, Cell counts, const TerrainTable& terrains)
      : whole_(std::move(whole)), counts_(counts), grid_(UnpackGround(whole_.ground())) {
    for (const std::string& key : grid_.terrains) walkable_.push_back(terrains.CanBeWalked(key));
  }

  std::vector<v1::Place> Cut(const v1::Landscape& landscape) && {
    v1::Place blank = whole_;
    blank.clear_exits();
    blank.clear_population();
    blank.mutable_ground()->clear_runs();
    for (Cell piece; piece.row < counts_.row; ++piece.row) {
      for (piece.column = 0; piece.column < counts_.column; ++piece.column) {
        v1::Place& place = pieces_.emplace_back(blank);
        const Cell end = FirstCellOf({piece.column + 1, piece.row + 1});
        SetPlot(landscape, {FirstCellOf(piece), {end.column - 1, end.row - 1}}, place);
        place.mutable_plot()->set_whole(whole_.key());
        place.mutable_plot()->set_whole_region(whole_.region());
        if (piece == Cell{counts_.column / 2, counts_.row / 2}) continue;
        place.set_key(fmt::format("{}-{}-{}", whole_.key(), piece.column, piece.row));
        place.set_region(place.key());
      }
    }
    for (const v1::Exit& exit : whole_.exits())
      *PieceAt(FromProto(exit.position())).add_exits() = exit;
    for (const v1::Placement& placement : whole_.population())
      *PieceAt(SpotFor(placement)).add_population() = placement;
    return std::move(pieces_);
  }

 private:
  Cell FirstCellOf(Cell piece) const {
    return {piece.column * grid_.columns / counts_.column, piece.row * grid_.rows / counts_.row};
  }

  Cell CellAt(Vec spot) const {
    const auto index = [&](double metres, int count) {
      return static_cast<int>(
          std::clamp((count / 2.0) + (metres / whole_.ground().cell()), 0.0, count - 1.0));
    };
    return {index(spot.x, grid_.columns), index(-spot.y, grid_.rows)};
  }

  v1::Place& PieceAt(Vec spot) {
    const Cell cell = CellAt(spot);
    const int column = (((cell.column + 1) * counts_.column) - 1) / grid_.columns;
    const int row = (((cell.row + 1) * counts_.row) - 1) / grid_.rows;
    return pieces_[(row * counts_.column) + column];
  }

  // By its id, so that an edit elsewhere does not give it to another piece, which would make it
  // again.
  Vec SpotFor(const v1::Placement& placement) const {
    constexpr int kMaxDraws = 1000;
    if (placement.has_position()) return FromProto(placement.position());
    PlotBounds within = umwelt::BoundsOf(whole_);
    if (placement.has_area()) {
      const Outline outline(placement.area());
      within = {within.Clamp(outline.low()), within.Clamp(outline.high())};
    }
    Random random(StableHash(placement.id()));
    for (int draws = 1;; ++draws) {
      const double x = random.Between(within.low.x, within.high.x);
      const Vec spot{x, random.Between(within.low.y, within.high.y)};
      const Cell cell = CellAt(spot);
      const bool fits = walkable_[grid_.cells[(cell.row * grid_.columns) + cell.column]] &&
                        (!placement.has_area() || Contains(placement.area(), spot));
      if (fits || draws == kMaxDraws) return spot;
    }
  }

  const v1::Place whole_;
  const Cell counts_;
  const TerrainGrid grid_;
  std::vector<bool> walkable_;
  // Row by row.
  std::vector<v1::Place> pieces_;
};

// What led to the Place now leads to the piece that has the spot.
void PointAtPieces(const std::string& whole, const Landscape& landscape, v1::World& world) {
  const auto key_at = [&](const v1::Point& point) {
    const Vec spot = FromProto(point);
    const auto metres = [&](const v1::Place* place) {
      return umwelt::BoundsOf(*place).MetresFrom(spot);
    };
    return (*std::ranges::min_element(landscape.places(), {}, metres))->key();
  };
  const auto piece_with_exit = [&](const auto& matches) {
    const auto found = std::ranges::find_if(landscape.places(), [&](const v1::Place* place) {
      return std::ranges::any_of(place->exits(), matches);
    });
    return found != landscape.places().end() ? (*found)->key() : whole;
  };
  for (v1::Place& place : *world.mutable_places()) {
    for (v1::Exit& exit : *place.mutable_exits()) {
      if (exit.to() != whole) continue;
      const auto leads_back = [&](const v1::Exit& back) {
        return back.door() == exit.door() &&
               WholeKeyOf(PlaceNamed(world, back.to())) == WholeKeyOf(place);
      };
      const bool by_spot = exit.has_arrival() && exit.door().empty();
      exit.set_to(by_spot ? key_at(exit.arrival()) : piece_with_exit(leads_back));
    }
  }
  for (v1::Door& door : *world.mutable_doors()) {
    if (door.owner() != whole) continue;
    door.set_owner(
        piece_with_exit([&](const v1::Exit& exit) { return exit.door() == door.key(); }));
  }
  for (v1::Playable& playable : *world.mutable_playable()) {
    if (playable.start() != whole || !playable.has_position()) continue;
    playable.set_start(key_at(playable.position()));
    if (playable.death().wakes() == whole) playable.mutable_death()->set_wakes(playable.start());
  }
}

}  // namespace

v1::Place& PlaceNamed(v1::World& world, const std::string& key) {
  return *std::ranges::lower_bound(*world.mutable_places(), key, {}, &v1::Place::key);
}

void JoinPlaces(const YamlValue& definition, const Corners& corners, v1::Landscape& landscape,
                v1::World& world) {
  if (std::ssize(corners) > kMaxPlacesInLandscape) {
    return definition.Report(
        fmt::format("the landscape has more than {} Places", kMaxPlacesInLandscape),
        "Use fewer and larger Places.");
  }
  std::map<std::string, CellBox> boxes;
  CellBox all;
  for (const auto& [key, corner] : corners) {
    const v1::Ground& ground = PlaceNamed(world, key).ground();
    const CellBox box{corner,
                      {corner.column + static_cast<int>(ground.columns()) - 1,
                       corner.row + static_cast<int>(ground.rows()) - 1}};
    for (const auto& [other, taken] : boxes) {
      const Cell shared{std::max(box.first.column, taken.first.column),
                        std::max(box.first.row, taken.first.row)};
      if (!box.Contains(shared) || !taken.Contains(shared)) continue;
      return definition.Report(fmt::format("{} and {} both have the cell [{}, {}]", Quote(other),
                                           Quote(key), shared.column, shared.row),
                               fmt::format("{} ends at column {} and at row {}. Move one of them.",
                                           Quote(other), taken.last.column, taken.last.row));
    }
    all = Union(all, boxes[key] = box);
  }
  TerrainGrid grid{all.last.column - all.first.column + 1, all.last.row - all.first.row + 1};
  if (std::max(grid.columns, grid.rows) > kMaxCellsAcross ||
      int64_t{grid.columns} * grid.rows > kMaxCellsInLandscape) {
    return definition.Report(
        fmt::format("the landscape spans more than {} cells, or more than {} along a side",
                    kMaxCellsInLandscape, kMaxCellsAcross),
        "Move its Places closer together, or make several landscapes that are joined by exits.");
  }
  grid.cells.assign(static_cast<size_t>(grid.columns) * grid.rows, grid.IndexOf("wall"));
  for (auto& [key, box] : boxes) {
    for (Cell* cell : {&box.first, &box.last})
      *cell = {cell->column - all.first.column, cell->row - all.first.row};
    const TerrainGrid own = UnpackGround(PlaceNamed(world, key).ground());
    std::vector<uint8_t> indexes;
    indexes.reserve(own.terrains.size());
    for (const std::string& terrain : own.terrains) indexes.push_back(grid.IndexOf(terrain));
    for (int i = 0; i < std::ssize(own.cells); ++i) {
      const int row = box.first.row + (i / own.columns);
      grid.cells[(row * grid.columns) + box.first.column + (i % own.columns)] =
          indexes[own.cells[i]];
    }
  }
  const v1::Ground& any = PlaceNamed(world, corners.begin()->first).ground();
  *landscape.mutable_ground() = PackGround(grid, any.cell());
  landscape.mutable_ground()->set_public_map(any.public_map());
  for (const auto& [key, box] : boxes) {
    v1::Place& place = PlaceNamed(world, key);
    SetPlot(landscape, box, place);
    CountFromLandscape(place, world);
  }
}

void CutPlace(const YamlValue& definition, const std::string& key, Cell pieces,
              const TerrainTable& terrains, v1::Landscape& landscape, v1::World& world) {
  const v1::Place whole = PlaceNamed(world, key);
  const v1::Ground& ground = *landscape.mutable_ground() = whole.ground();
  if (pieces.column * pieces.row > kMaxPlacesInLandscape ||
      std::cmp_greater(pieces.column, ground.columns()) ||
      std::cmp_greater(pieces.row, ground.rows())) {
    return definition.Report(
        fmt::format("{}, of {} by {} cells, cannot be cut into {} by {}", Quote(key),
                    ground.columns(), ground.rows(), pieces.column, pieces.row),
        fmt::format("Cut it into fewer pieces, and at most {} in all.", kMaxPlacesInLandscape));
  }
  std::vector<v1::Place> made = PlaceCutter(whole, pieces, terrains).Cut(landscape);
  std::set<std::string> taken;
  for (const v1::Place& place : world.places()) taken.insert({place.key(), place.region()});
  for (const v1::Place& piece : made) {
    if (piece.key() == key || !taken.contains(piece.key())) continue;
    return definition.Report(
        fmt::format("a piece would be called {}, as a Place or a region is", Quote(piece.key())),
        "Give that one another key.");
  }

  PlaceNamed(world, key) = *std::ranges::find(made, key, &v1::Place::key);
  for (v1::Place& piece : made) {
    if (piece.key() == key) continue;
    v1::Region& region = *world.add_regions();
    region.set_key(piece.region());
    region.set_name(piece.name());
    *world.add_places() = std::move(piece);
  }
  SortByKey(*world.mutable_places());
  SortByKey(*world.mutable_regions());
  PointAtPieces(key, Landscape(world, landscape), world);
}

}  // namespace umwelt::content
