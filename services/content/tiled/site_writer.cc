#include "services/content/tiled/site_writer.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "services/content/definitions/spots.h"

namespace umwelt::tiled {
namespace {

constexpr auto kCompactly = Yaml::Layout::kCompact;

constexpr auto kUsualCharacters = std::to_array<std::pair<std::string_view, char>>(
    {{"floor", '.'}, {"wall", '#'}, {"water", '~'}, {"glass", '='}, {"thicket", '%'}});
constexpr std::string_view kSpareCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/";
static_assert(kSpareCharacters.size() >= kMaxMapTerrains);

// One for each terrain: its usual one, or its initial, or any.
std::string ChooseCharacters(const PaintedGround& ground) {
  std::string chosen;
  const auto spare = [&](char c) {
    return kSpareCharacters.find(c) != std::string_view::npos &&
           chosen.find(c) == std::string::npos;
  };
  for (const NamedTerrain& terrain : ground.terrains) {
    const auto* usual = std::ranges::find_if(
        kUsualCharacters, [&](const auto& each) { return each.first == terrain.name; });
    if (usual != kUsualCharacters.end()) {
      chosen += usual->second;
    } else {
      chosen +=
          spare(terrain.name[0]) ? terrain.name[0] : *std::ranges::find_if(kSpareCharacters, spare);
    }
  }
  return chosen;
}

Yaml WritePair(Vec pair) {
  // Adding zero drops the sign of -0.
  return Yaml::Words({fmt::format("{:.8g}", pair.x + 0.0), fmt::format("{:.8g}", pair.y + 0.0)});
}

bool HasRoomToStand(const Figure& polygon, std::span<const CellRun> cells, Site& site) {
  v1::Area area;
  for (const Vec point : polygon.points) *area.add_corners() = ToProto(point);
  const auto holds = [&](Cell cell) {
    const std::array within = {Vec{0.5, 0.5}, Vec{0.1, 0.5}, Vec{0.9, 0.5}, Vec{0.5, 0.1},
                               Vec{0.5, 0.9}};
    site.budget.Spend(area.corners_size(), site.source);
    return std::ranges::all_of(within, [&](Vec spot) {
      return Contains(area, {cell.column + spot.x, cell.row + spot.y});
    });
  };
  for (const CellRun& run : cells) {
    for (Cell cell = {run.first, run.row}; cell.column <= run.last; ++cell.column) {
      if (site.walkable.Contains(cell) && holds(cell)) return true;
    }
  }
  return false;
}

bool KeepsCorners(const Figure& figure, std::span<const CellRun> cells, Site& site) {
  const int columns = site.ground.columns;
  const int rows = site.ground.rows;
  const CellBox near = {{-columns, -rows}, {2 * columns, 2 * rows}};
  return figure.closed && !figure.IsUprightBox() &&
         std::cmp_less_equal(figure.points.size(), content::kMaxAreaCorners) &&
         near.Contains(CellUnder(figure.Least())) && near.Contains(CellUnder(figure.Most())) &&
         HasRoomToStand(figure, cells, site);
}

}  // namespace

Yaml WriteGround(const PaintedGround& ground, double cell_side) {
  const std::string characters = ChooseCharacters(ground);
  Yaml legend = Yaml::Map(kCompactly);
  for (size_t i = 0; i < characters.size(); ++i) {
    // Two spellings of a built-in terrain share its character.
    if (characters.find(characters[i]) != i) continue;
    legend.Set(characters.substr(i, 1), ground.terrains[i].name);
  }
  std::string rows;
  for (size_t i = 0; i < ground.cells.size(); ++i) {
    if (i > 0 && i % static_cast<size_t>(ground.columns) == 0) rows += '\n';
    rows += characters[ground.cells[i]];
  }
  return Yaml::Map()
      .Set("cell", fmt::format("{} m", cell_side))
      .Set("legend", std::move(legend))
      .Set("rows", Yaml::Drawing(std::move(rows)));
}

Yaml WriteCell(Cell cell) {
  return Yaml::Map(kCompactly)
      .Set("cell", Yaml::Words({std::to_string(cell.column), std::to_string(cell.row)}));
}

Yaml WriteArea(const Figure& figure, std::span<const CellRun> cells, double cell_side, Site& site) {
  const auto in_metres = [&](Vec spot) {
    return WritePair(Vec{spot.x - (site.ground.columns / 2.0), (site.ground.rows / 2.0) - spot.y} *
                     cell_side);
  };
  if (KeepsCorners(figure, cells, site)) {
    Yaml corners = Yaml::List(kCompactly);
    for (const Vec point : figure.points) corners.Add(in_metres(point));
    return Yaml::Map(kCompactly).Set("corners", std::move(corners));
  }
  Figure box;
  for (const CellRun& run : cells) {
    box.points.push_back({static_cast<double>(run.first), static_cast<double>(run.row)});
    box.points.push_back({run.last + 1.0, run.row + 1.0});
  }
  return Yaml::Map(kCompactly)
      .Set("at", in_metres(box.Centre()))
      .Set("size", WritePair((box.Most() - box.Least()) * cell_side));
}

}  // namespace umwelt::tiled
