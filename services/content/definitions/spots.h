// Spots, areas and facings as they are written, before the Place that they are in is known.
#pragma once

#include <optional>
#include <vector>

#include "actors/rules/core/geometry.h"
#include "actors/rules/ground/cell.h"
#include "services/content/yaml/yaml_value.h"

namespace umwelt::content {

inline constexpr NumberRange kCoordinate{Dimension::kLength, -100'000, 100'000};
// Of a Place, or of a part of one.
inline constexpr NumberRange kSideLength{Dimension::kLength, 0.01, 100'000};
inline constexpr int kMaxAreaCorners = 256;

struct WrittenSpot {
  SourceLocation source;
  Vec point;
  // In place of `point`.
  std::optional<Cell> cell;
};

struct WrittenArea {
  SourceLocation source;
  // A polygon's corners, or a rectangle's centre.
  std::vector<WrittenSpot> spots;
  // Only a rectangle has one.
  std::optional<Vec> size;
};

// [x, y], [x, y, z] or {cell: [column, row]}. Nothing if the value is invalid.
std::optional<WrittenSpot> ReadSpot(const YamlValue& value);
// {at, size} or {corners}. Nothing if the value is invalid.
std::optional<WrittenArea> ReadFloorArea(const YamlValue& value);
// Degrees or a compass word. The result is from 0 up to 360.
float ReadFacing(const YamlValue& value);

}  // namespace umwelt::content
