// What cells are made of: the built-in terrains, as a world retunes and extends them.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "services/content/definitions/definitions.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

class TerrainTable {
 public:
  explicit TerrainTable(const Definitions& definitions);

  // True also for a terrain that could not be read, so that one mistake does not cause more.
  bool CanBeWalked(std::string_view key) const;

  // Writes nothing unless one of the world's Places has ground.
  void WriteTo(v1::World& world) const;

 private:
  const v1::Terrain& Flatten(const std::string& key);
  void Inherit(const YamlValue& parent, v1::Terrain& terrain);

  const Definitions& definitions_;
  std::map<std::string, v1::Terrain, std::less<>> terrains_;
  // Those whose parents are being read.
  std::set<std::string> unfinished_;
};

}  // namespace umwelt::content
