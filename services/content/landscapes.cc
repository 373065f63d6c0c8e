#include "services/content/landscapes.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/landscape.h"
#include "actors/rules/core/limits.h"
#include "actors/rules/perception/ground_sight.h"
#include "services/content/map_keys.h"
#include "services/content/plots.h"
#include "services/content/tiled/source/arrangement.h"
#include "services/content/tiled/source/map_reader.h"

namespace umwelt::content {
namespace {

constexpr NumberRange kOverlapRange{Dimension::kLength, 1, 10'000};

// Nothing after reporting a problem.
std::optional<Cell> ReadPair(const YamlValue& value, int least, int most) {
  const std::vector<YamlValue> items = value.Items();
  std::vector<int> numbers;
  numbers.reserve(items.size());
  for (const YamlValue& item : items) numbers.push_back(item.Count(least, most));
  if (numbers.size() == 2) return Cell{numbers[0], numbers[1]};
  value.Report(fmt::format("{} needs two whole numbers", Quote(value.key())),
               "Write [columns, rows]: the first is to the east, and the second to the south.");
  return std::nullopt;
}

class LandscapeReader {
 public:
  LandscapeReader(const Definitions& definitions, const TerrainTable& terrains, v1::World& world)
      : definitions_(definitions), terrains_(terrains), world_(world) {}

  void Read(const YamlValue& definition) {
    Corners corners;
    std::optional<Cell> pieces;
    std::optional<YamlValue> overlap;
    {
      FieldReader fields(definition);
      const auto places =
          fields.Get("places", "By Place, the [column, row] of its north-west cell.");
      const auto file = fields.Get("world", "In place of `places`: a Tiled .world file.");
      const auto cut = fields.Get("cut", "In place of `places`: one Place, to be run in pieces.");
      const auto into = fields.Get("into", "With `cut`: how many pieces, as [columns, rows].");
      overlap =
          fields.Get("overlap", "How far one perceives beyond a border. 50 m, for 1 m cells.");
      for (const YamlValue& entry : EntriesOf(places)) {
        const auto corner = ReadPair(entry, -kMaxCells, kMaxCells);
        if (definitions_.places.Check(entry.key(), entry) && corner) corners[entry.key()] = *corner;
      }
      if (file) Arrange(*file, corners);
      if (cut) corners[definitions_.places.Resolve(*cut)] = {};
      if (into) pieces = ReadPair(*into, 1, kMaxPlacesInLandscape);
      if (int{places.has_value()} + int{file.has_value()} + int{cut.has_value()} != 1 ||
          cut.has_value() != into.has_value()) {
        definition.Report("a landscape needs just one of `places`, `world`, or `cut` with `into`",
                          "Write it like `places: {west: [0, 0], east: [40, 0]}`, or `cut: field` "
                          "and `into: [4, 4]`.");
      }
    }
    const double wanted = overlap ? overlap->Number(kOverlapRange) : 0;
    if (definition.problems().count() > 0 || !CanJoin(definition, corners)) return;

    v1::Landscape& landscape = *world_.add_landscapes();
    landscape.set_key(definition.key());
    if (pieces) {
      CutPlace(definition, corners.begin()->first, *pieces, terrains_, landscape, world_);
    } else {
      JoinPlaces(definition, corners, landscape, world_);
    }
    if (definition.problems().count() > 0) return;
    // Or one who has stepped over to reach something would see cells without what stands on them.
    const double least =
        (GroundSight::kRadiusCells * landscape.ground().cell()) + world_.settings().reach();
    landscape.set_overlap(std::max(wanted, least));
    if (overlap && wanted < least) {
      overlap->Report(fmt::format("the overlap must be at least {:g} m", least),
                      "That is 40 cells and the world's `reach`. Remove `overlap`, or raise it.");
    }
    CheckNeighbours(definition, landscape);
  }

 private:
  // A map that is no Place's ground is passed over, since Tiled's worlds also list menus.
  void Arrange(const YamlValue& value, Corners& corners) const {
    const std::filesystem::path file = FindMapFile(value, definitions_);
    if (file.empty()) return;
    const auto canonical = [](const std::filesystem::path& path) {
      std::error_code error;
      return std::filesystem::canonical(path, error);
    };
    std::multimap<std::filesystem::path, std::string> users;
    for (const auto& [key, place] : definitions_.places.all()) {
      const auto ground = place.Find("ground");
      if (const auto map = ground ? ground->Find("map") : std::nullopt)
        users.emplace(canonical(tiled::NamedFile(map->source().file, map->node().text)), key);
    }
    try {
      tiled::MapReader reader(&definitions_.map_files);
      std::optional<Vec> tile_size;
      for (const tiled::ArrangedMap& arranged : tiled::ReadArrangement(file)) {
        const auto [first, end] = users.equal_range(canonical(arranged.file));
        if (first == end || first->first.empty()) continue;
        const tiled::TiledMap map = reader.Read(arranged.file);
        const std::optional<Cell> corner = arranged.CornerFor(map.tile_size, map.cells.first);
        if (!corner || tile_size.value_or(map.tile_size) != map.tile_size) {
          throw tiled::MapError(
              {file.native()},
              fmt::format("{} is not on the same grid as the other maps",
                          Quote(arranged.file.filename().native())),
              "Give all of them one size of tile, and move each to a whole tile.");
        }
        tile_size = map.tile_size;
        for (auto user = first; user != end; ++user) corners[user->second] = *corner;
      }
    } catch (const tiled::MapError& error) {
      error.AddTo(value.problems());
    }
  }

  bool CanJoin(const YamlValue& definition, const Corners& corners) {
    if (corners.empty()) {
      definition.Report("the landscape has no Places",
                        "List some, or give a `world` with maps that are Places' `ground`.");
      return false;
    }
    const v1::Place& first = PlaceNamed(world_, corners.begin()->first);
    for (const auto& [key, corner] : corners) {
      const v1::Place& place = PlaceNamed(world_, key);
      const auto refuse = [&, &name = key](const std::string& fault, std::string remedy) {
        definition.Report(fmt::format("{} {}", Quote(name), fault), std::move(remedy));
      };
      const auto differs = [&](const char* what) {
        refuse(fmt::format("differs from {} in {}", Quote(first.key()), what),
               "A landscape is one ground under one sky. Make them alike.");
      };
      const auto region = std::ranges::find(world_.regions(), place.region(), &v1::Region::key);
      if (!place.has_ground()) {
        refuse("has no ground", "Give it one, or join it by an exit.");
      } else if (place.has_plot()) {
        refuse(fmt::format("is in the landscape {} too", Quote(place.plot().landscape())),
               "Keep it in one.");
      } else if (region->has_instanced()) {
        refuse("is only in instances", "Join it by an exit.");
      } else if (place.players_only() || place.max_players() > 0 || place.max_occupants() > 0) {
        refuse("limits who may enter, but a border lets anybody over",
               "Remove `players_only`, `max_players` and `max_occupants`, or join it by an exit.");
      } else if (!first.has_ground()) {
        continue;
      } else if (place.ground().cell() != first.ground().cell()) {
        differs("the side of a `cell`");
      } else if (place.ground().public_map() != first.ground().public_map()) {
        differs("whether its ground is `public`");
      } else if (place.dark() != first.dark() || place.outdoors() != first.outdoors()) {
        differs("whether it is `dark` or `outdoors`");
      }
    }
    return definition.problems().count() == 0;
  }

  void CheckNeighbours(const YamlValue& definition, const v1::Landscape& made) const {
    const Landscape landscape(world_, made);
    const auto crowded = std::ranges::find_if(landscape.places(), [&](const v1::Place* place) {
      return std::ssize(landscape.NeighboursOf(*place)) > kMaxNeighbours;
    });
    if (crowded == landscape.places().end()) return;
    definition.Report(fmt::format("more than {} other Places are within {:g} m of {}",
                                  kMaxNeighbours, made.overlap(), Quote((*crowded)->key())),
                      "Use fewer and larger Places.");
  }

  const Definitions& definitions_;
  const TerrainTable& terrains_;
  v1::World& world_;
};

}  // namespace

void ReadLandscapes(const Definitions& definitions, const TerrainTable& terrains,
                    v1::World& world) {
  LandscapeReader reader(definitions, terrains, world);
  for (const auto& [key, definition] : definitions.landscapes.all()) reader.Read(definition);
}

}  // namespace umwelt::content
