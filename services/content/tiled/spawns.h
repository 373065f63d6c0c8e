// Spawns as placements, and the kinds of creature that they name.
#pragma once

#include <map>
#include <string>

#include "services/content/importing/yaml_writer.h"
#include "services/content/tiled/site.h"

namespace umwelt::tiled {

class SpawnWriter {
 public:
  SpawnWriter(const Vocabulary& names, double cell_side, Warnings& warnings)
      : names_(names), cell_side_(cell_side), warnings_(warnings) {}

  Yaml WritePopulation(Site& site);

  // These three cover the sites so far. The text of the file has one more kind, their parent.
  std::string WriteKinds() const;
  int kinds() const { return static_cast<int>(nouns_.size()); }
  int creatures() const { return creatures_; }

 private:
  std::string KindOf(const Label& spawn);
  int CountOf(const Label& spawn) const;
  std::string RespawnOf(const Label& spawn) const;
  void Locate(const DrawnObject& spawn, Site& site, Yaml& entry) const;

  const Vocabulary& names_;
  double cell_side_;
  Warnings& warnings_;
  // By key. Empty where the key gives the noun.
  std::map<std::string, std::string> nouns_;
  int creatures_ = 0;
};

}  // namespace umwelt::tiled
