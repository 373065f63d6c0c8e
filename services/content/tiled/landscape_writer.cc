#include "services/content/tiled/landscape_writer.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "services/content/importing/slug.h"
#include "services/content/tiled/source/arrangement.h"
#include "services/content/tiled/unique_keys.h"

namespace umwelt::tiled {
namespace {

struct LaidSite {
  const Site* site;
  CellBox box;
};

// How many columns and rows lie between the two. Negative where they have some in common.
Cell GapBetween(const CellBox& a, const CellBox& b) {
  return {std::max(a.first.column - b.last.column, b.first.column - a.last.column) - 1,
          std::max(a.first.row - b.last.row, b.first.row - a.last.row) - 1};
}

std::vector<LaidSite> LayOut(const std::filesystem::path& file, const Atlas& atlas,
                             std::set<const Site*>& used, Warnings& warnings) {
  std::vector<LaidSite> laid;
  for (const ArrangedMap& arranged : ReadArrangement(file)) {
    const Site* site =
        atlas.Find(arranged.file.lexically_relative(file.parent_path()).native(), file);
    if (site == nullptr) continue;
    const Cell corner = arranged.CornerFor(site->tile_size, site->origin).value_or(Cell());
    const CellBox box{
        corner, {corner.column + site->ground.columns - 1, corner.row + site->ground.rows - 1}};
    const auto clashes = [&](const LaidSite& other) {
      const Cell gap = GapBetween(box, other.box);
      return other.site->tile_size != site->tile_size || (gap.column < 0 && gap.row < 0);
    };
    if (!arranged.CornerFor(site->tile_size, site->origin) || used.contains(site) ||
        std::ranges::any_of(laid, clashes)) {
      warnings.Count(
          {file.native()},
          "maps that overlap, are off their world's grid or are in two worlds adjoin nothing",
          content::Quote(site->key));
    } else {
      laid.push_back({site, box});
    }
  }
  const std::vector<LaidSite> all = laid;
  std::erase_if(laid, [&](const LaidSite& one) {
    return std::ranges::none_of(all, [&](const LaidSite& other) {
      const Cell gap = GapBetween(one.box, other.box);
      return std::max(gap.column, gap.row) == 0 && std::min(gap.column, gap.row) < 0;
    });
  });
  for (const LaidSite& each : laid) used.insert(each.site);
  return laid;
}

}  // namespace

Yaml WriteLandscapes(const Atlas& atlas, Warnings& warnings) {
  Yaml landscapes = Yaml::Map();
  UniqueKeys keys;
  std::set<const Site*> used;
  for (const std::filesystem::path& file : atlas.arrangements()) {
    Yaml places = Yaml::Map();
    try {
      for (const auto& [site, box] : LayOut(file, atlas, used, warnings)) {
        places.Set(site->key,
                   Yaml::Words({std::to_string(box.first.column), std::to_string(box.first.row)}));
      }
    } catch (const MapError& error) {
      warnings.Add({file.native()}, error.problem().message() + ", so it is left out",
                   error.problem().remedy());
      continue;
    }
    if (places.empty()) {
      warnings.Add({file.native()}, "none of its maps adjoin, so only warps join them");
    } else {
      landscapes.Set(keys.Take(Slug(file.stem().native(), "landscape")),
                     Yaml::Map().Set("places", std::move(places)));
    }
  }
  return landscapes;
}

}  // namespace umwelt::tiled
