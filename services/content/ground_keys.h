// A Place's `ground`. docs/ground.md has the meanings of its keys.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/content/definitions/definitions.h"
#include "services/content/yaml/yaml_value.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

// At the most, kMaxCellsAcross of them are within a Place's greatest width.
inline constexpr NumberRange kCellSide{Dimension::kLength, 0.05, 12};
// The cells of all of a world's Places.
inline constexpr int64_t kMaxWorldCells = 64'000'000;

// The terrain of each cell, wherever that was read from.
struct TerrainGrid {
  int columns = 0;
  int rows = 0;
  // Keys of terrains.
  std::vector<std::string> terrains;
  // Indexes into `terrains`, row by row from the north-west corner.
  std::vector<uint8_t> cells;

  // Adds the key if it is new.
  uint8_t IndexOf(std::string_view terrain);
};

// Whether a Place can have so many cells. If not, that is reported at `user`.
bool CheckGridSize(int64_t columns, int64_t rows, const YamlValue& user);

// `cell` is in metres.
v1::Ground PackGround(const TerrainGrid& grid, double cell);
TerrainGrid UnpackGround(const v1::Ground& ground);

// Nothing after reporting a problem.
std::optional<v1::Ground> ReadGround(const YamlValue& value, const Definitions& all);

}  // namespace umwelt::content
