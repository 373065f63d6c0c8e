#include "services/content/ground_keys.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <set>
#include <span>

#include <fmt/format.h>

#include "actors/rules/core/limits.h"
#include "actors/rules/language/text.h"
#include "services/content/map_keys.h"

namespace umwelt::content {
namespace {

// By character, an index into the grid's terrains.
using GroundLegend = std::map<int32_t, uint8_t>;

struct DrawnRow {
  std::string_view text;
  SourceLocation source;
  // In characters.
  int width = 0;
};

GroundLegend ReadLegend(const std::optional<YamlValue>& value, const Definitions& all,
                        TerrainGrid& grid) {
  GroundLegend legend = {{'#', grid.IndexOf("wall")}, {'.', grid.IndexOf("floor")}};
  for (const YamlValue& entry : EntriesOf(value)) {
    const std::string terrain = all.terrains.Resolve(entry);
    std::string_view rest = entry.key();
    const int32_t character = rest.empty() ? -1 : TakeCodePoint(rest);
    if (character < ' ' || !rest.empty()) {
      entry.Report(fmt::format("the legend's key {} is not one character", Quote(entry.key())),
                   "Use one Unicode code point, and not a tab. Put punctuation in quotes.");
    } else {
      legend[character] = grid.IndexOf(terrain);
    }
  }
  return legend;
}

DrawnRow MeasureRow(std::string_view text, SourceLocation source) {
  DrawnRow row{text, source};
  for (; !text.empty(); ++row.width) TakeCodePoint(text);
  return row;
}

// Stops once there are too many.
void AppendRows(const YamlValue& item, std::vector<DrawnRow>& rows) {
  const YamlNode& node = item.node();
  if (item.usage()) item.usage()->text = true;
  if (node.type != YamlNode::Type::kScalar) {
    item.Report(fmt::format("row {} is not a text", rows.size()),
                "Put it in quotes, or write the rows as a block after `rows: |`.");
    return;
  }
  SourceLocation source = item.source();
  if (node.block_line > 0) source.line = node.block_line;
  std::string_view rest = node.text;
  do {
    const size_t end = std::min(rest.find('\n'), rest.size());
    rows.push_back(MeasureRow(rest.substr(0, end), source));
    rest.remove_prefix(std::min(end + 1, rest.size()));
    if (node.block_line > 0) ++source.line;
  } while (!rest.empty() && rows.size() <= 2 * size_t{kMaxCellsAcross});
}

// A blank is no cell unless the legend says so, and then it is one that editors strip.
void TrimBlanks(std::vector<DrawnRow>& rows) {
  for (DrawnRow& row : rows) {
    for (; row.text.ends_with(' '); --row.width) row.text.remove_suffix(1);
  }
  while (!rows.empty() && rows.back().width == 0) rows.pop_back();
  rows.erase(rows.begin(),
             std::ranges::find_if(rows, [](const DrawnRow& row) { return row.width > 0; }));
}

void ReportUnknownCharacter(int32_t character, int column, int row, SourceLocation source,
                            Problems& problems) {
  std::string text;
  AppendCodePoint(character, text);
  std::string name = fmt::format("\"{}\" (U+{:04X})", text, character);
  std::string remedy = fmt::format("Add `'{}': TERRAIN` to `legend`.", text == "'" ? "''" : text);
  if (character == '\t') {
    name = "a tab";
    remedy = "Draw each cell as one character.";
  } else if (character == ' ') {
    name = "a blank";
    remedy += " If this is meant to be several rows, write them after `rows: |`.";
  }
  problems.Add(
      source,
      fmt::format("row {}, column {} has {}, which is not in the legend", row, column, name),
      remedy + " Rows and columns count from 0.");
}

// Short rows end in blanks. Reports each unknown character once.
void FillCells(std::span<const DrawnRow> rows, const GroundLegend& legend, TerrainGrid& grid,
               Problems& problems) {
  std::set<int32_t> unknown;
  grid.cells.reserve(rows.size() * static_cast<size_t>(grid.columns));
  for (const DrawnRow& row : rows) {
    std::string_view rest = row.text;
    const int width = legend.contains(' ') ? grid.columns : row.width;
    for (int column = 0; column < width; ++column) {
      const int32_t character = rest.empty() ? ' ' : TakeCodePoint(rest);
      if (const auto found = legend.find(character); found != legend.end()) {
        grid.cells.push_back(found->second);
      } else if (unknown.insert(character).second) {
        ReportUnknownCharacter(character, column, static_cast<int>(&row - rows.data()), row.source,
                               problems);
      }
    }
  }
}

void CheckWidths(std::span<const DrawnRow> rows, Problems& problems) {
  const int width = rows.front().width;
  const auto odd =
      std::ranges::find_if(rows, [&](const DrawnRow& row) { return row.width != width; });
  if (odd == rows.end()) return;
  problems.Add(
      odd->source,
      fmt::format("row {} has {} columns, but row 0 has {}", odd - rows.begin(), odd->width, width),
      "Make all rows the same length. In a list, put each in quotes.");
}

std::optional<TerrainGrid> ReadDrawing(const YamlValue& value,
                                       const std::optional<YamlValue>& written_legend,
                                       const Definitions& all) {
  Problems& problems = value.problems();
  const size_t before = problems.count();
  TerrainGrid grid;
  const GroundLegend legend = ReadLegend(written_legend, all, grid);
  std::vector<DrawnRow> rows;
  for (const YamlValue& item : value.Items()) AppendRows(item, rows);
  if (problems.count() > before) return std::nullopt;

  if (!legend.contains(' ')) TrimBlanks(rows);
  for (const DrawnRow& row : rows) grid.columns = std::max(grid.columns, row.width);
  grid.rows = static_cast<int>(rows.size());
  if (!CheckGridSize(grid.columns, grid.rows, value)) return std::nullopt;
  FillCells(rows, legend, grid, problems);
  if (!legend.contains(' ')) CheckWidths(rows, problems);
  if (problems.count() > before) return std::nullopt;
  return grid;
}

}  // namespace

uint8_t TerrainGrid::IndexOf(std::string_view terrain) {
  const auto index = std::ranges::find(terrains, terrain) - terrains.begin();
  // A world with so many terrains is refused where they are read.
  if (index > kMaxTerrains) return 0;
  if (index == std::ssize(terrains)) terrains.emplace_back(terrain);
  return static_cast<uint8_t>(index);
}

bool CheckGridSize(int64_t columns, int64_t rows, const YamlValue& user) {
  if (columns <= 0 || rows <= 0) {
    user.Report("the ground has no cells",
                "Draw them after `rows: |`, a line for each row. Without the |, a line that "
                "begins with # is a comment.");
    return false;
  }
  if (std::max(columns, rows) <= kMaxCellsAcross && columns * rows <= kMaxCells) return true;
  user.Report(fmt::format("the ground has more than {} cells, or more than {} along a side",
                          kMaxCells, kMaxCellsAcross),
              "Split it into several Places, or use larger cells.");
  return false;
}

v1::Ground PackGround(const TerrainGrid& grid, double cell) {
  v1::Ground ground;
  ground.set_cell(cell);
  ground.set_columns(grid.columns);
  ground.set_rows(grid.rows);
  // Terrains are numbered as they first occur, which leaves out those that no cell has.
  std::vector<int> numbers(grid.terrains.size(), -1);
  for (size_t first = 0, end = 0; first < grid.cells.size(); first = end) {
    const uint8_t terrain = grid.cells[first];
    while (end < grid.cells.size() && grid.cells[end] == terrain) ++end;
    if (numbers[terrain] < 0) {
      numbers[terrain] = ground.terrains_size();
      ground.add_terrains(grid.terrains[terrain]);
    }
    ground.add_runs(numbers[terrain]);
    ground.add_runs(static_cast<uint32_t>(end - first));
  }
  return ground;
}

TerrainGrid UnpackGround(const v1::Ground& ground) {
  TerrainGrid grid{static_cast<int>(ground.columns()),
                   static_cast<int>(ground.rows()),
                   {ground.terrains().begin(), ground.terrains().end()}};
  for (int run = 0; run + 1 < ground.runs_size(); run += 2)
    grid.cells.insert(grid.cells.end(), ground.runs(run + 1), ground.runs(run));
  return grid;
}

std::optional<v1::Ground> ReadGround(const YamlValue& value, const Definitions& all) {
  FieldReader fields(value);
  const size_t before = value.problems().count();
  const auto cell = fields.Get("cell", "The side of a cell. 1 m.");
  const double side = cell ? cell->Number(kCellSide) : 1;
  const auto open = fields.Get("public", "Whoever enters is given the whole map, seen or not.");
  const bool is_public = open && open->Bool();
  const auto legend = fields.Get("legend", "By character, a terrain. # is wall and . is floor.");
  const auto rows = fields.Get("rows", "A character for each cell. The first row is north.");
  const MapKeys from_map = GetMapKeys(fields);

  std::optional<TerrainGrid> grid = ReadMapCells(from_map, all);
  for (const auto& key :
       from_map.map ? std::array{rows, legend} : std::array{from_map.collision, from_map.blocked}) {
    if (!key) continue;
    key->Report(
        fmt::format("{} goes only {} `map`", Quote(key->key()), from_map.map ? "without" : "with"),
        "Ground is either drawn in `rows`, or taken from a `map`. Remove this key.");
  }
  if (rows) {
    grid = ReadDrawing(*rows, legend, all);
  } else if (!from_map.map) {
    fields.ReportMissing("rows");
  }
  if (!grid || value.problems().count() > before) return std::nullopt;
  v1::Ground ground = PackGround(*grid, side);
  ground.set_public_map(is_public);
  return ground;
}

}  // namespace umwelt::content
