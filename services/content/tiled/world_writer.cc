#include "services/content/tiled/world_writer.h"

#include <algorithm>
#include <optional>
#include <set>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/content/definitions/definitions.h"
#include "services/content/importing/slug.h"
#include "services/content/loader.h"
#include "services/content/tiled/landscape_writer.h"
#include "services/content/tiled/site_writer.h"
#include "services/content/tiled/spawns.h"
#include "services/content/tiled/warps.h"

namespace umwelt::tiled {
namespace {

// Games number the maps that belong together: "009-1" gives "009", and "cave2" gives "cave".
std::string FamilyOf(const Site& site) {
  const std::string stem = site.file.stem();
  return Slug(stem.substr(0, stem.find_last_not_of("0123456789") + 1), "");
}

class WorldWriter {
 public:
  WorldWriter(const TiledImport& request, double cell_side, Atlas& atlas, Warnings& warnings)
      : request_(request),
        cell_side_(cell_side),
        atlas_(atlas),
        warnings_(warnings),
        spawns_(request.vocabulary, cell_side, warnings) {}

  WrittenWorld Write() && {
    for (Site& site : atlas_.sites()) {
      exits_[&site] = TraceWarps(request_, atlas_, site, warnings_);
      ++family_sizes_[FamilyOf(site)];
      folders_.insert(site.file.parent_path());
    }
    for (Site& site : atlas_.sites()) WritePlace(site);
    WriteWorldFile();

    v1::ImportReport& counts = world_.counts;
    counts.set_places(atlas_.sites().size());
    counts.set_regions(regions_.size());
    counts.set_creatures(spawns_.creatures());
    counts.set_mob_kinds(spawns_.kinds());
    if (spawns_.kinds() > 0) {
      counts.set_kinds(spawns_.kinds() + 1);
      world_.files["kinds.yaml"] = spawns_.WriteKinds();
    }
    return std::move(world_);
  }

 private:
  void WritePlace(Site& site) {
    Yaml exits = Yaml::Map();
    for (WarpExit& exit : exits_.at(&site)) {
      SettleArrival(exit, warnings_);
      Yaml entry = Yaml::Map(Yaml::Layout::kCompact).Set("to", exit.to->key);
      entry.Set("area", WriteArea(exit.figure, exit.cells, cell_side_, site));
      if (exit.arrival) entry.Set("arrive", WriteCell(*exit.arrival));
      exits.Set(exit.direction, std::move(entry));
    }
    v1::ImportReport& counts = world_.counts;
    counts.set_exits(counts.exits() + exits.size());
    counts.set_dead_exits(counts.dead_exits() + site.warps.size() - exits.size());

    Yaml place = Yaml::Map().Set("name", site.title);
    place.Set("exits", std::move(exits)).Set("population", spawns_.WritePopulation(site));
    place.Set("ground", WriteGround(site.ground, cell_side_));
    const std::string& region = *regions_.insert(RegionOf(site)).first;
    world_.files["places/" + site.key + ".yaml"] =
        Yaml::Map(Yaml::Layout::kSpaced)
            .Set("region", region)
            .Set("places", Yaml::Map().Set(site.key, std::move(place)))
            .Write();
  }

  // Its folder, or its family, or the family of a map that it leads to.
  std::string RegionOf(const Site& site) const {
    if (folders_.size() > 1 && site.file.has_parent_path()) {
      return Slug(site.file.parent_path().native(), "maps");
    }
    std::vector<std::string> families = {FamilyOf(site)};
    for (const WarpExit& exit : exits_.at(&site)) families.push_back(FamilyOf(*exit.to));
    const auto found = std::ranges::find_if(families, [&](const std::string& family) {
      return !family.empty() && family_sizes_.at(family) > 1;
    });
    return found == families.end() ? "maps" : *found;
  }

  // A map with a start object, and among equals the one that leads to the most others.
  const Site& ChooseStart() const {
    if (!request_.start.empty()) {
      if (const Site* site = atlas_.Find(request_.start, {})) return *site;
      throw MapError(
          {request_.source.native()},
          fmt::format("there is no map {} to start in", content::Quote(request_.start)),
          fmt::format("Give --start a map's name, such as {}.", atlas_.sites().front().key));
    }
    const Site& best = *std::ranges::max_element(atlas_.sites(), {}, [&](const Site& site) {
      std::set<const Site*> neighbours = {&site};
      for (const WarpExit& exit : exits_.at(&site)) neighbours.insert(exit.to);
      return std::pair(!site.starts.empty(), neighbours.size());
    });
    if (best.starts.empty() && atlas_.sites().size() > 1) {
      warnings_.Add(best.source,
                    fmt::format("no map has a start object, so players start in {}", best.key),
                    "Choose another with --start, or in world.yaml.");
    }
    return best;
  }

  // The start object, or else where travellers arrive, or else the middle.
  Cell WantedStart(const Site& site) const {
    if (!site.starts.empty()) return CellUnder(site.starts.front().figure.Centre());
    for (const Site& other : atlas_.sites()) {
      for (const WarpExit& exit : exits_.at(&other)) {
        if (&other != &site && exit.to == &site && exit.arrival) return *exit.arrival;
      }
    }
    return {site.ground.columns / 2, site.ground.rows / 2};
  }

  // Maps have free cells that are walled off, where a player would be stuck.
  Cell ChooseStartingCell(const Site& site) const {
    std::vector<CellRun> doorways;
    for (const WarpExit& exit : exits_.at(&site)) {
      doorways.insert(doorways.end(), exit.cells.begin(), exit.cells.end());
    }
    const Cell wanted = WantedStart(site);
    const Cell cell =
        doorways.empty() ? site.walkable.NearestTo(wanted)
                         : site.walkable.ReachedFrom(doorways, site.ground.box()).NearestTo(wanted);
    if (cell != wanted && !site.starts.empty()) {
      warnings_.Add(site.starts.front().label.source,
                    fmt::format("the start is blocked or walled in, so players start at column {}, "
                                "row {}",
                                cell.column, cell.row));
    }
    return cell;
  }

  void WriteWorldFile() {
    const Site& start = ChooseStart();
    for (const Site& site : atlas_.sites()) {
      for (size_t i = &site == &start ? 1 : 0; i < site.starts.size(); ++i) {
        warnings_.Count(site.starts[i].label.source, "further start objects are left out");
      }
    }
    Yaml playable = Yaml::Map(Yaml::Layout::kCompact).Set("kind", "human").Set("start", start.key);
    playable.Set("at", WriteCell(ChooseStartingCell(start)));
    Yaml terrains = Yaml::Map();
    for (const auto& [key, walkable] : atlas_.new_terrains()) {
      terrains.Set(key, Yaml::Map(Yaml::Layout::kCompact).Set("is", walkable ? "floor" : "wall"));
    }
    std::error_code error;
    const std::string folder = std::filesystem::canonical(request_.source, error).stem();
    std::string credits = "Converted from Tiled maps.";
    for (const std::filesystem::path& notice : atlas_.notices()) {
      credits += fmt::format(" See {}.", notice.filename().native());
    }
    world_.files["world.yaml"] = Yaml::Map()
                                     .Set("format", std::to_string(kWorldFormat))
                                     .Set("name", content::TitleOfKey(Slug(folder, "tiled")))
                                     .Set("credits", Sanitize(credits))
                                     .Set("playable", Yaml::List().Add(std::move(playable)))
                                     .Set("terrains", std::move(terrains))
                                     .Set("landscapes", WriteLandscapes(atlas_, warnings_))
                                     .Write();
  }

  const TiledImport& request_;
  const double cell_side_;
  Atlas& atlas_;
  Warnings& warnings_;
  SpawnWriter spawns_;
  std::map<const Site*, std::vector<WarpExit>> exits_;
  std::map<std::string, int> family_sizes_;
  std::set<std::filesystem::path> folders_;
  std::set<std::string> regions_;
  WrittenWorld world_;
};

}  // namespace

WrittenWorld WriteWorld(const TiledImport& request, double cell_side, Atlas& atlas,
                        Warnings& warnings) {
  return WorldWriter(request, cell_side, atlas, warnings).Write();
}

}  // namespace umwelt::tiled
