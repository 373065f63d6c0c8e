#include "actors/rules/ground/ground.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

#include "actors/rules/core/find.h"

namespace umwelt {
namespace {

// Progress along a line is counted in whole numbers, up to this. Choosing the next cell then takes
// no branch, which the processor would guess wrongly half of the time.
constexpr int64_t kWholeLine = int64_t{1} << 50;
// Two borders that are crossed within this of each other are a corner.
constexpr int64_t kAtOnce = int64_t{1} << 20;

// Follows a line along one axis of the grid.
struct Axis {
  // `from` and `to` are in cells.
  Axis(double from, double to) : step(to < from ? -1 : 1) {
    const auto progress = [&](double cells) {
      constexpr double kNever = 2;
      const double length = std::abs(to - from);
      return static_cast<int64_t>((cells >= kNever * length ? kNever : cells / length) *
                                  kWholeLine);
    };
    per_cell = progress(1);
    next = progress(step > 0 ? std::floor(from) + 1 - from : from - std::floor(from));
  }

  void CrossIf(bool crosses, int& index) {
    index += step & -static_cast<int>(crosses);
    next += per_cell & -static_cast<int64_t>(crosses);
  }

  int step;
  int64_t per_cell = 0;
  // The progress at the next border.
  int64_t next = 0;
};

std::shared_ptr<const Ground> MapOf(const World& world, const Landscape& landscape) {
  return landscape.map().Get(true, [&] {
    Ground map(world, landscape.definition().ground());
    map.Share();  // So that no copy takes the chunks for its own.
    return map;
  });
}

}  // namespace

std::optional<TerrainId> FindTerrain(const World& world, std::string_view key) {
  const auto& terrains = world.content().terrains();
  const auto found = std::ranges::find(terrains, key, &v1::Terrain::key);
  if (found == terrains.end()) return std::nullopt;
  return static_cast<TerrainId>(found - terrains.begin());
}

double Passes(const v1::Terrain& terrain, std::string_view medium) {
  const v1::Gain* given = FindBy(terrain.passes(), medium, &v1::Gain::medium);
  return given != nullptr ? given->gain() : terrain.passes_others();
}

CellBox CellsOf(const v1::Place& place) {
  const v1::Plot& plot = place.plot();
  const auto cell = [](uint32_t column, uint32_t row) {
    return Cell{static_cast<int>(column), static_cast<int>(row)};
  };
  if (!place.has_plot()) return {{}, cell(place.ground().columns() - 1, place.ground().rows() - 1)};
  return {cell(plot.column(), plot.row()),
          cell(plot.column() + plot.columns() - 1, plot.row() + plot.rows() - 1)};
}

Ground::Ground(const World& world, const v1::Place& place)
    : Ground(place.has_plot() ? *MapOf(world, world.LandscapeOf(place))
                              : Ground(world, place.ground())) {}

Ground::Ground(const World& world, const v1::Ground& drawn)
    : terrains_(&world.content().terrains()),
      columns_(static_cast<int>(drawn.columns())),
      rows_(static_cast<int>(drawn.rows())),
      chunk_columns_((columns_ + kChunkSide - 1) / kChunkSide),
      cell_size_(drawn.cell()),
      chunks_(ChunkOf({columns_ - 1, rows_ - 1}) + 1) {
  std::vector<Gains> gains;
  for (const v1::Medium& medium : world.content().media()) {
    std::vector<double>& by_terrain = gains.emplace_back(Gains{&medium}).by_terrain;
    for (const v1::Terrain& terrain : *terrains_)
      by_terrain.push_back(Passes(terrain, medium.key()));
  }
  gains_ = std::make_shared<const std::vector<Gains>>(std::move(gains));

  std::vector<TerrainId> ids;
  for (const std::string& key : drawn.terrains()) {
    const std::optional<TerrainId> id = FindTerrain(world, key);
    if (!id) throw std::out_of_range("the world has no terrain \"" + key + '"');
    ids.push_back(*id);
  }
  for (auto& chunk : chunks_) chunk = std::make_shared<Chunk>(Chunk{version_});
  const auto& runs = drawn.runs();
  Cell cell;
  for (int run = 0; run + 1 < runs.size(); run += 2) {
    const TerrainId id = ids.at(runs[run]);
    for (uint32_t left = runs[run + 1]; left > 0 && cell.row < rows_; --left) {
      chunks_[ChunkOf(cell)]->cells[WithinChunk(cell)] = id;
      if (++cell.column == columns_) cell = {0, cell.row + 1};
    }
  }
}

Cell Ground::CellAt(Vec spot) const {
  const auto index = [this](double metres, int count) {
    return static_cast<int>(std::clamp(metres / cell_size_, 0.0, count - 1.0));
  };
  return {index(spot.x - corner().x, columns_), index(corner().y - spot.y, rows_)};
}

Vec Ground::CentreOf(Cell cell) const {
  return corner() + (Vec{cell.column + 0.5, -(cell.row + 0.5), 0} * cell_size_);
}

CellBox Ground::CellsUnder(Vec centre, Vec size) const {
  // A side that ends exactly on a cell's centre takes that cell on the north and west only.
  const double nudge = cell_size_ * 1e-4;
  const Vec half{std::max(size.x - cell_size_, 0.0) / 2, -std::max(size.y - cell_size_, 0.0) / 2};
  if (half == Vec()) return {CellAt(centre), CellAt(centre)};
  const Vec middle = centre + Vec{-nudge, nudge};
  return {CellAt(middle - half), CellAt(middle + half)};
}

void Ground::Set(Cell cell, TerrainId terrain) {
  if (IdAt(cell) == terrain) return;
  std::shared_ptr<Chunk>& chunk = chunks_[ChunkOf(cell)];
  if (chunk->version != version_) chunk = std::make_shared<Chunk>(Chunk{version_, chunk->cells});
  chunk->cells[WithinChunk(cell)] = terrain;
}

bool Ground::MayHaveChanged(CellBox box, uint64_t since_version) const {
  const Cell last{std::min(box.last.column, columns_ - 1), std::min(box.last.row, rows_ - 1)};
  const auto start = [](int index) { return std::max(index, 0) / kChunkSide * kChunkSide; };
  for (int row = start(box.first.row); row <= last.row; row += kChunkSide) {
    for (int column = start(box.first.column); column <= last.column; column += kChunkSide) {
      if (chunks_[ChunkOf({column, row})]->version > since_version) return true;
    }
  }
  return false;
}

Ground::Crossing Ground::Trace(const LineEnd& from, const LineEnd& to, const v1::Medium& medium,
                               double least) const {
  const double* gains = FindBy(*gains_, &medium, &Gains::medium)->by_terrain.data();
  const auto in_cells = [this, per_metre = 1 / cell_size_](Vec spot) {
    constexpr double kInside = 1e-9;
    return Vec{std::clamp((columns_ / 2.0) + (spot.x * per_metre), 0.0, columns_ - kInside),
               std::clamp((rows_ / 2.0) - (spot.y * per_metre), 0.0, rows_ - kInside)};
  };
  const Vec a = in_cells(from.spot);
  const Vec b = in_cells(to.spot);
  const Cell first{static_cast<int>(a.x), static_cast<int>(a.y)};
  const Cell last{static_cast<int>(b.x), static_cast<int>(b.y)};
  const auto is_exempt = [&](Cell cell, double gain) {
    return from.footprint.Contains(cell) || to.footprint.Contains(cell) ||
           (gain == 0 && (cell == first || cell == last));
  };
  const auto stops = [&](Cell cell) { return gains[IdAt(cell)] == 0 && !is_exempt(cell, 0); };

  Axis across(a.x, b.x);
  Axis down(a.y, b.y);
  Crossing crossing;
  double worst = 1;
  int64_t entered = 0;
  for (Cell cell = first;;) {
    const int64_t leaves = std::min(across.next, down.next);
    if (const double gain = gains[IdAt(cell)]; gain != 1 && !is_exempt(cell, gain)) [[unlikely]] {
      if (gain == 0) return {0, cell};
      const double share = static_cast<double>(std::min(leaves, kWholeLine) - entered) / kWholeLine;
      const double left = std::pow(gain, share * Distance(a, b));
      crossing.gain *= left;
      if (left < worst) std::tie(worst, crossing.obstacle) = std::pair(left, cell);
      if (crossing.gain < least) return crossing;
    }
    if (leaves >= kWholeLine - (2 * kAtOnce)) return crossing;
    entered = leaves;

    const int64_t lead = across.next - down.next;
    if (std::abs(lead) < kAtOnce) [[unlikely]] {
      const Cell beside{cell.column + across.step, cell.row};
      if (stops(beside) && stops({cell.column, cell.row + down.step})) return {0, beside};
    }
    across.CrossIf(lead < kAtOnce, cell.column);
    down.CrossIf(lead > -kAtOnce, cell.row);
  }
}

std::shared_ptr<const Ground> Ground::Share() {
  auto copy = std::make_shared<const Ground>(*this);
  ++version_;
  return copy;
}

}  // namespace umwelt
