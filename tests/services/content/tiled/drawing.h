// Makes maps from their layers, and draws the ground that comes of them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "umwelt/v1/world.pb.h"

namespace umwelt {

// Its tiles are of 10 pixels, and its layers begin on line 2.
inline std::string Tmx(int columns, int rows, std::string_view layers) {
  return fmt::format(
      "<map orientation='orthogonal' width='{}' height='{}' tilewidth='10' tileheight='10'>\n"
      "{}\n</map>\n",
      columns, rows, layers);
}

inline std::string Tmj(int columns, int rows, std::string_view members) {
  return fmt::format(
      R"({{"orientation": "orthogonal", "width": {}, "height": {}, "tilewidth": 10, "tileheight": 10,)"
      "\n{}}}\n",
      columns, rows, members);
}

inline std::string TmxProperty(std::string_view name, std::string_view value) {
  return fmt::format("<properties><property name='{}' value='{}'/></properties>", name, value);
}

inline std::string CsvLayer(std::string_view name, std::string_view tiles,
                            std::string_view properties = "") {
  return fmt::format("<layer name='{}'>{}<data encoding='csv'>{}</data></layer>", name, properties,
                     tiles);
}

// Floor is ".", wall is "#", and any other terrain its initial.
inline std::vector<std::string> DrawGround(const v1::Ground& ground) {
  std::string cells;
  for (int i = 0; i < ground.runs_size(); i += 2) {
    const std::string& key = ground.terrains(static_cast<int>(ground.runs(i)));
    cells.append(ground.runs(i + 1), key == "floor" ? '.' : key == "wall" ? '#' : key[0]);
  }
  std::vector<std::string> rows;
  for (size_t first = 0; first < cells.size(); first += ground.columns()) {
    rows.push_back(cells.substr(first, ground.columns()));
  }
  return rows;
}

}  // namespace umwelt
