#include "actors/rules/percepts/ground_writer.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <string>
#include <utility>

#include "actors/rules/percepts/ground_encoding.h"
#include "actors/rules/percepts/percept_encoding.h"

namespace umwelt {

GroundWriter::GroundWriter(const World& world, const Perceiver& senses)
    : world_(world), senses_(senses), sight_(std::in_place, world, senses) {
  const v1::Place& place = *senses.snapshot()->place;
  if (!place.ground().public_map()) return;
  public_map_ = PublicMap::Of(world, place);
  unsent_tiles_.resize(public_map_->tile_count());
  std::iota(unsent_tiles_.begin(), unsent_tiles_.end(), size_t{0});
}

void GroundWriter::Save(v1::Continuation& continuation) const {
  continuation.mutable_terrains()->Assign(terrains_.begin(), terrains_.end());
  continuation.set_has_map(unsent_tiles_.empty());
}

void GroundWriter::Resume(const v1::Continuation& continuation) {
  terrains_.assign(continuation.terrains().begin(), continuation.terrains().end());
  if (continuation.has_map()) unsent_tiles_.clear();
  known_.NoteForgotten();
}

void GroundWriter::Write(Time now, bool more_to_come, std::vector<EncodedPercept>& percepts) {
  if (more_to_come && now < due_) return;
  due_ = now + kInterval;
  const Ground& ground = *senses_.snapshot()->ground;
  v1::GroundPatch patch;
  const auto add_patch = [&] {
    v1::Percept percept;
    percept.set_time_ms(MillisOf(now));
    percept.mutable_ground()->Swap(&patch);
    percepts.push_back(std::make_shared<const std::string>(SerializePercept(std::move(percept))));
  };

  if (public_map_ != nullptr && terrains_.empty()) {
    for (const TerrainId terrain : public_map_->terrains()) NumberOf(terrain, patch);
    add_patch();
  }
  if (!unsent_tiles_.empty()) WritePublicTiles(now, percepts);
  for (const Cell cell : LookForNews()) AppendCell(cell, NumberOf(ground.IdAt(cell), patch), patch);
  if (!patch.runs().empty()) add_patch();
}

void GroundWriter::Advance(Time now, std::vector<EncodedPercept>& percepts) {
  if (!unsent_tiles_.empty() && now >= tiles_due_) WritePublicTiles(now, percepts);
}

std::optional<Time> GroundWriter::NextDue() const {
  return unsent_tiles_.empty() ? std::nullopt : std::optional(tiles_due_);
}

Cell GroundWriter::Here() const {
  return senses_.snapshot()->ground->CellAt(senses_.sense_model().position());
}

// A tile comes before any change that is seen in it, or it would undo that change.
void GroundWriter::WritePublicTiles(Time now, std::vector<EncodedPercept>& percepts) {
  const size_t allowance = now >= tiles_due_ ? kPublicBytes : 0;
  if (allowance > 0) tiles_due_ = now + kInterval;
  const auto rank = [this, here = Here()](size_t tile) {
    return std::pair(public_map_->CellsTo(tile, here), tile);
  };
  std::ranges::sort(unsent_tiles_, std::greater<>(), rank);
  for (size_t bytes = 0; !unsent_tiles_.empty(); unsent_tiles_.pop_back()) {
    const size_t tile = unsent_tiles_.back();
    if (bytes >= allowance && rank(tile).first > GroundSight::kRadiusCells) return;
    bytes += percepts.emplace_back(public_map_->Encoded(tile))->size();
  }
  unsent_tiles_.shrink_to_fit();
}

std::vector<Cell> GroundWriter::LookForNews() {
  const Ground& ground = *senses_.snapshot()->ground;
  const auto is_news = [&](Cell cell) {
    if (const std::optional<TerrainId> known = known_.At(cell)) return *known != ground.IdAt(cell);
    // The player may still have a change that has been forgotten here, and undone since.
    return public_map_ == nullptr || known_.has_forgotten() ||
           public_map_->drawn().IdAt(cell) != ground.IdAt(cell);
  };
  std::vector<Cell> news;
  sight_->Look(is_news, [&](Cell cell) {
    known_.Set(cell, ground.IdAt(cell));
    news.push_back(cell);
  });
  std::ranges::sort(news, {}, [](Cell cell) { return std::pair(cell.row, cell.column); });
  return news;
}

uint32_t GroundWriter::NumberOf(TerrainId terrain, v1::GroundPatch& patch) {
  if (terrains_.empty()) {
    const Ground& ground = *senses_.snapshot()->ground;
    patch.set_cell(static_cast<float>(ground.cell_size()));
    *patch.mutable_corner() = ToProto(ground.corner());
  }
  const auto found = std::ranges::find(terrains_, terrain);
  const auto number = static_cast<uint32_t>(found - terrains_.begin());
  if (found == terrains_.end()) {
    terrains_.push_back(terrain);
    EncodeTerrain(world_.content().terrains(terrain), number, *patch.add_terrains());
  }
  return number;
}

const v1::Terrain* GroundWriter::Recall(Cell cell) const {
  if (!senses_.snapshot()->ground->Contains(cell)) return nullptr;
  if (const std::optional<TerrainId> known = known_.At(cell))
    return &world_.content().terrains(*known);
  return public_map_ != nullptr ? &public_map_->drawn().TerrainAt(cell) : nullptr;
}

}  // namespace umwelt
