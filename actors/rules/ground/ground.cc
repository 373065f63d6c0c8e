#include "actors/rules/ground/ground.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

#include "actors/rules/core/find.h"

namespace umwelt {
namespace {

// Follows a line along one axis of the grid. Progress is a share of the line, from 0 to 1.
struct Axis {
  // `from` and `to` are in cells, and lie in the cells `first` and `last`.
  Axis(double from, double to, int first, int last)
      : step(last < first ? -1 : 1), left(std::abs(last - first)) {
    if (left == 0) return;
    per_cell = 1 / std::abs(to - from);
    next = (step > 0 ? first + 1 - from : from - first) * per_cell;
  }

  void Cross(int& index) {
    index += step;
    next = --left > 0 ? next + per_cell : std::numeric_limits<double>::infinity();
  }

  int step;
  // How many borders are still to be crossed.
  int left;
  double per_cell = 0;
  // The progress at the next border.
  double next = std::numeric_limits<double>::infinity();
};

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

Ground::Ground(const World& world, const v1::Place& place)
    : terrains_(&world.content().terrains()),
      columns_(static_cast<int>(place.ground().columns())),
      rows_(static_cast<int>(place.ground().rows())),
      chunk_columns_((columns_ + kChunkSide - 1) / kChunkSide),
      cell_size_(place.ground().cell()),
      chunks_(ChunkOf({columns_ - 1, rows_ - 1}) + 1) {
  std::vector<Gains> gains;
  for (const v1::Medium& medium : world.content().media()) {
    std::vector<double>& by_terrain = gains.emplace_back(Gains{&medium}).by_terrain;
    for (const v1::Terrain& terrain : *terrains_)
      by_terrain.push_back(Passes(terrain, medium.key()));
  }
  gains_ = std::make_shared<const std::vector<Gains>>(std::move(gains));

  std::vector<TerrainId> ids;
  for (const std::string& key : place.ground().terrains()) {
    const std::optional<TerrainId> id = FindTerrain(world, key);
    if (!id) throw std::out_of_range("the world has no terrain \"" + key + '"');
    ids.push_back(*id);
  }
  for (auto& chunk : chunks_) chunk = std::make_shared<Chunk>(Chunk{version_});
  const auto& runs = place.ground().runs();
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
  const Cell first = CellAt(from.spot);
  const Cell last = CellAt(to.spot);
  const Vec a = (from.spot - corner()) * (1 / cell_size_);
  const Vec b = (to.spot - corner()) * (1 / cell_size_);
  const auto is_exempt = [&](Cell cell, double gain) {
    return from.footprint.Contains(cell) || to.footprint.Contains(cell) ||
           (gain == 0 && (cell == first || cell == last));
  };
  const auto stops = [&](Cell cell) { return gains[IdAt(cell)] == 0 && !is_exempt(cell, 0); };

  Axis across(a.x, b.x, first.column, last.column);
  Axis down(-a.y, -b.y, first.row, last.row);
  Crossing crossing;
  double worst = 1;
  double entered = 0;
  for (Cell cell = first;;) {
    const double leaves = std::min({across.next, down.next, 1.0});
    if (const double gain = gains[IdAt(cell)]; gain != 1 && !is_exempt(cell, gain)) {
      if (gain == 0) return {0, cell};
      const double left = std::pow(gain, (leaves - entered) * std::hypot(b.x - a.x, b.y - a.y));
      crossing.gain *= left;
      if (left < worst) std::tie(worst, crossing.obstacle) = std::pair(left, cell);
      if (crossing.gain < least) return crossing;
    }
    if (cell == last) return crossing;
    entered = leaves;

    constexpr double kAtTheCorner = 1e-9;
    const double lead = across.next - down.next;
    if (std::abs(lead) < kAtTheCorner) {
      const Cell beside{cell.column + across.step, cell.row};
      if (stops(beside) && stops({cell.column, cell.row + down.step})) return {0, beside};
    }
    if (lead < kAtTheCorner) across.Cross(cell.column);
    if (lead > -kAtTheCorner) down.Cross(cell.row);
  }
}

std::shared_ptr<const Ground> Ground::Share() {
  auto copy = std::make_shared<const Ground>(*this);
  ++version_;
  return copy;
}

}  // namespace umwelt
