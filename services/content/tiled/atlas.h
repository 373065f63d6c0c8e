// All the maps under a folder.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "services/content/tiled/site.h"
#include "services/content/tiled/source/map_reader.h"

namespace umwelt::tiled {

class Atlas {
 public:
  // Unless it reports a problem, there is at least one site.
  Atlas(const TiledImport& request, content::Problems& problems, Warnings& warnings);

  // In the order of their files. Each has a cell that can be walked.
  std::vector<Site>& sites() { return sites_; }
  // The files of credits and licences.
  const std::vector<std::filesystem::path>& notices() const { return notices_; }
  // Its .world files.
  const std::vector<std::filesystem::path>& arrangements() const { return arrangements_; }
  // Those that the maps name and that are not built in, and whether each can be walked.
  const std::map<std::string, bool>& new_terrains() const { return new_terrains_; }

  // The map that a name means in a file: by its path, its file's name or its title. Null if there
  // is none.
  const Site* Find(std::string_view name, const std::filesystem::path& from) const;

 private:
  void List(const std::filesystem::path& folder, Warnings& warnings);
  void Read(const TiledImport& request, content::Problems& problems, Warnings& warnings);
  void SettleTerrains(Warnings& warnings);
  void GiveKeys();

  std::set<std::filesystem::path> entered_;
  std::vector<std::filesystem::path> files_;
  std::vector<std::filesystem::path> notices_;
  std::vector<std::filesystem::path> arrangements_;
  MapReader reader_;
  std::vector<Site> sites_;
  std::map<std::string, bool> new_terrains_;
  // In lower case. Paths have no extension.
  std::map<std::string, const Site*> by_path_;
  std::map<std::string, const Site*> by_name_;
};

}  // namespace umwelt::tiled
