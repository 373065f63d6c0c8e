// What a builder can tell the importer about a game's maps.
#pragma once

#include <filesystem>
#include <string>

#include "services/content/tiled/source/vocabulary.h"

namespace umwelt {

struct TiledImport {
  // A folder, or one map.
  std::filesystem::path source;
  // New or empty.
  std::filesystem::path destination;
  // The map where players start. Empty to have one chosen.
  std::string start;
  // The side of a tile, as a world file would have it.
  std::string cell = "1 m";
  // The terrain of collision that names none.
  std::string blocked = "wall";
  // Warps give their destinations in pixels, and not in tiles.
  bool dest_in_pixels = false;
  tiled::Vocabulary vocabulary;
};

}  // namespace umwelt
