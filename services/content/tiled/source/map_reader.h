// Reads Tiled's maps, with the tilesets and templates that they name.
#pragma once

#include <filesystem>
#include <memory>
#include <set>

#include "services/content/tiled/source/tiled_map.h"

namespace umwelt::tiled {

// The map is sound, but isometric, staggered or hexagonal.
class OrientationError : public MapError {
 public:
  using MapError::MapError;
};

class MapParts;

// It keeps the files that maps share, and must outlive the maps and their locations.
class MapReader {
 public:
  // If `allowed` is given, maps may name no other files. Its paths are canonical.
  explicit MapReader(const std::set<std::filesystem::path>* allowed = nullptr);
  ~MapReader();

  // Throws MapError.
  TiledMap Read(const std::filesystem::path& file);

 private:
  std::unique_ptr<MapParts> parts_;
};

}  // namespace umwelt::tiled
