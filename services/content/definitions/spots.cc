#include "services/content/definitions/spots.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <string>
#include <string_view>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "actors/rules/core/limits.h"
#include "actors/rules/language/text.h"

namespace umwelt::content {
namespace {

constexpr NumberRange kBearing{Dimension::kNumber, -360, 360};
constexpr auto kFacings = std::to_array<std::string_view>(
    {"north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"});

std::optional<Cell> ReadCell(const YamlValue& value) {
  const size_t before = value.problems().count();
  std::vector<int> indexes;
  for (const YamlValue& item : value.Items()) indexes.push_back(item.Count(0, kMaxCellsAcross - 1));
  if (value.problems().count() > before) return std::nullopt;
  if (indexes.size() == 2) return Cell{indexes[0], indexes[1]};
  value.Report("\"cell\" takes a column and a row", "Write them as [3, 0]. Both count from 0.");
  return std::nullopt;
}

std::optional<WrittenArea> ReadPolygon(const YamlValue& corners, SourceLocation source) {
  const std::vector<YamlValue> items = corners.Items();
  WrittenArea area{source};
  for (const YamlValue& item : items) {
    const std::optional<WrittenSpot> spot = ReadSpot(item);
    if (!spot) return std::nullopt;
    area.spots.push_back(*spot);
  }
  if (items.size() >= 3 && std::ssize(items) <= kMaxAreaCorners) return area;
  corners.Report(
      fmt::format("an area has from 3 to {} corners, not {}", kMaxAreaCorners, items.size()),
      "Write them in order, as [[0, 0], [4, 0], [0, 3]].");
  return std::nullopt;
}

}  // namespace

std::optional<WrittenSpot> ReadSpot(const YamlValue& value) {
  if (!value.IsMap()) {
    const std::optional<v1::Point> point = value.Point(kCoordinate, 0);
    if (!point) return std::nullopt;
    return WrittenSpot{value.source(), FromProto(*point)};
  }
  FieldReader fields(value);
  const auto written = fields.Require("cell", "[column, row], from 0 in the north-west.");
  const std::optional<Cell> cell = written ? ReadCell(*written) : std::nullopt;
  if (!cell) return std::nullopt;
  return WrittenSpot{.source = value.source(), .cell = cell};
}

std::optional<WrittenArea> ReadFloorArea(const YamlValue& value) {
  FieldReader fields(value);
  const auto at = fields.Get("at", "The centre of a rectangle.");
  const auto size = fields.Get("size", "The rectangle's [width, depth].");
  const auto corners = fields.Get("corners", "Those of a polygon, in order.");
  const std::optional<WrittenSpot> centre = at ? ReadSpot(*at) : std::nullopt;
  const std::optional<v1::Point> sides = size ? size->Point(kSideLength, 0) : std::nullopt;
  std::optional<WrittenArea> area = corners ? ReadPolygon(*corners, value.source()) : std::nullopt;
  if (corners && (at || size)) {
    value.Report("an area is a rectangle or a polygon, not both",
                 "Keep `at` and `size`, or `corners`.");
    return std::nullopt;
  }
  if (!corners && !at) fields.ReportMissing("at");
  if (!corners && !size) fields.ReportMissing("size");
  if (centre && sides) area = WrittenArea{value.source(), {*centre}, FromProto(*sides)};
  return area;
}

float ReadFacing(const YamlValue& value) {
  const std::string word = Lowercase(value.Name());
  if (word.empty()) return 0;
  if (!absl::ascii_isalpha(word.front()))
    return static_cast<float>(std::fmod(value.Number(kBearing) + 360, 360));
  const auto* found = std::ranges::find(kFacings, CompassDirection(word).value_or(""));
  if (found != kFacings.end()) return 45 * static_cast<float>(found - kFacings.begin());
  value.Report(fmt::format("{} is no way to face", Quote(word)),
               SuggestChoices(word, kFacings) + " Or give degrees clockwise from north.");
  return 0;
}

}  // namespace umwelt::content
