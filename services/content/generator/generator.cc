// The map is a grid, cut into square regions. A region has an inn at one corner, a wolves' lair at
// the other, and meadows between. The YAML is formatted directly, since only numbers and this
// file's own words go into it.
#include "services/content/generator/generator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "actors/rules/core/random.h"
#include "services/content/files/destination.h"
#include "services/content/files/embedded.h"
#include "services/content/generator/field_generator.h"
#include "services/content/loader.h"

namespace umwelt::content {
namespace {

constexpr int kRegionSide = 4;
constexpr int kMeadowMetres = 20;
constexpr auto kPeople = std::to_array<std::string_view>({"farmer", "shepherd", "carter", "reeve"});
// With fewer creatures in a region, its wolves would die out. So a sparse world has some full
// regions, and the rest are empty.
constexpr int kViablePopulation = 64;
// Beyond this, the creatures' perceiving each other swamps whatever is being measured.
constexpr int kMostPerPlace = 500;

struct GridRegion {
  // Indexes into the grid, row by row.
  std::vector<int> cells;
  int creatures = 0;
};

struct CreatureCounts {
  explicit CreatureCounts(int all)
      : pedlars(all / 50),
        people((all + 6) / 12),
        wolves((all + 4) / 11),
        hares(all / 4),
        plants(all - pedlars - people - wolves - hares) {}

  int pedlars, people, wolves, hares, plants;
};

// Fills in kinds.yaml so that a region tends to keep the numbers that it starts with.
std::string KindsFile(const CreatureCounts& counts, size_t meadows) {
  const double hares = counts.hares / static_cast<double>(meadows);
  const auto room_for = [](double per_meadow) {
    const double count = std::max(1.0, std::round(per_meadow)) + 0.5;
    return fmt::format("{:.2f}", kMeadowMetres * kMeadowMetres / count);
  };
  return absl::StrReplaceAll(
      std::string(EmbeddedFiles().at("generator/kinds.yaml")),
      {{"$plant_room", room_for(counts.plants / static_cast<double>(meadows))},
       {"$hare_room", room_for(3 + (2 * hares))},
       {"$hare_crowd", fmt::format("{:.1f}", std::max(1.5, 1.3 * hares))},
       {"$wolf_crowd", std::to_string(std::max(4, counts.wolves))}});
}

class MapGenerator {
 public:
  explicit MapGenerator(const GenerateOptions& options)
      : options_(options),
        random_(options.seed),
        width_(kRegionSide * static_cast<int>(std::ceil(std::sqrt(options.places) / kRegionSide))) {
    std::map<int, GridRegion> by_corner;
    for (int cell = 0; cell < options.places; ++cell) {
      by_corner[(cell / width_ / kRegionSide * width_) + (cell % width_ / kRegionSide)]
          .cells.push_back(cell);
    }
    for (auto& [corner, region] : by_corner) regions_.push_back(std::move(region));
    DistributeCreatures();
  }

  void Write(Destination& destination) {
    const GridRegion& first = *std::ranges::max_element(regions_, {}, &GridRegion::creatures);
    destination.Write("world.yaml",
                      fmt::format("format: 1\nname: The Parishes of Seed {}\nplayable:\n"
                                  "  - {{kind: human, start: {}, kit: [pebble]}}\n",
                                  options_.seed, KeyOf(first.cells.front())));
    destination.Write("kinds.yaml",
                      KindsFile(CreatureCounts(first.creatures), MeadowsOf(first).size()));
    for (size_t i = 0; i < regions_.size(); ++i)
      destination.Write(fmt::format("regions/parish-{}.yaml", i + 1), RegionFile(regions_[i]));
  }

 private:
  using Population = std::map<int, std::map<std::string_view, int>>;

  // Divides the creatures by area, among as many of the largest regions as they can fill.
  void DistributeCreatures() {
    std::vector<GridRegion*> order;
    order.reserve(regions_.size());
    for (GridRegion& region : regions_) order.push_back(&region);
    for (size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[random_.Below(i)]);
    std::ranges::stable_sort(order, std::greater(),
                             [](GridRegion* each) { return each->cells.size(); });
    order.resize(std::clamp<size_t>(options_.creatures / kViablePopulation, 1, order.size()));

    int64_t cells = 0;
    for (const GridRegion* region : order) cells += std::ssize(region->cells);
    int64_t left = options_.creatures;
    for (GridRegion* region : order) {
      region->creatures = static_cast<int>(left * std::ssize(region->cells) / cells);
      left -= region->creatures;
      cells -= std::ssize(region->cells);
    }
  }

  // A region that is too small for an inn and a lair is all meadow.
  static std::vector<int> MeadowsOf(const GridRegion& region) {
    const std::vector<int>& cells = region.cells;
    return cells.size() < 4 ? cells : std::vector(cells.begin() + 1, cells.end() - 1);
  }

  Population Populate(const GridRegion& region) {
    const CreatureCounts counts(region.creatures);
    const std::vector<int> meadows = MeadowsOf(region);
    Population population;
    const auto scatter = [&](std::string_view kind, int count) {
      const size_t first = random_.Below(meadows.size());
      for (int i = 0; i < count; ++i) ++population[meadows[(first + i) % meadows.size()]][kind];
    };
    scatter("grass", counts.plants);
    scatter("hare", counts.hares);
    scatter("pedlar", counts.pedlars);
    population[region.cells.back()]["wolf"] = counts.wolves;
    for (int i = 0; i < counts.people; ++i)
      ++population[region.cells.front()][kPeople[random_.Below(kPeople.size())]];
    for (const int cell : region.cells) population[cell]["pebble"] = 1;
    return population;
  }

  std::string RegionFile(const GridRegion& region) {
    const std::vector<int> meadows = MeadowsOf(region);
    Population population = Populate(region);
    std::string text = "places:\n";
    for (const int cell : region.cells) {
      const bool meadow = std::ranges::count(meadows, cell) > 0;
      const bool inn = !meadow && cell == region.cells.front();
      if (inn) population[cell]["bench"] = 1;
      text += fmt::format("  {}:\n    name: {} {}\n    size: [{}, {}]\n    outdoors: {}\n",
                          KeyOf(cell), NameFor(cell),
                          meadow ? "Meadow"
                          : inn  ? "Inn"
                                 : "Lair",
                          kMeadowMetres, kMeadowMetres, meadow);
      text += fmt::format("    exits: {{{}}}\n    population:\n", fmt::join(ExitsOf(cell), ", "));
      for (const auto& [kind, count] : population[cell]) {
        if (count > 0) text += fmt::format("      - {{kind: {}, count: {}}}\n", kind, count);
      }
    }
    return text;
  }

  std::vector<std::string> ExitsOf(int cell) const {
    std::vector<std::string> exits;
    const int column = cell % width_;
    for (const auto& [direction, beyond] : {std::pair("north", cell - width_),
                                            {"south", cell + width_},
                                            {"west", column > 0 ? cell - 1 : -1},
                                            {"east", column + 1 < width_ ? cell + 1 : -1}}) {
      if (beyond >= 0 && beyond < options_.places)
        exits.push_back(fmt::format("{}: {}", direction, KeyOf(beyond)));
    }
    return exits;
  }

  std::string KeyOf(int cell) const { return fmt::format("x{}y{}", cell % width_, cell / width_); }

  std::string NameFor(int cell) const {
    constexpr auto kHeads = std::to_array({"Ash", "Black", "Cold", "Elm", "Fern", "Hazel", "Long",
                                           "Mill", "Nettle", "Rook", "Stan", "Thorn", "Whin"});
    constexpr auto kTails = std::to_array(
        {"bourne", "by", "combe", "den", "field", "ford", "holt", "ley", "mere", "stead", "wick"});
    Random random(Mix(options_.seed, cell));
    const std::string head = kHeads[random.Below(kHeads.size())];
    return head + kTails[random.Below(kTails.size())];
  }

  const GenerateOptions& options_;
  Random random_;
  const int width_;
  std::vector<GridRegion> regions_;
};

}  // namespace
}  // namespace umwelt::content

namespace umwelt {

v1::CheckReport GenerateWorld(const GenerateOptions& options) {
  content::Problems problems;
  v1::CheckReport report;
  const bool field = options.field_side != 0;
  if (!field && options.creatures > int64_t{options.places} * content::kMostPerPlace) {
    problems.Add({options.destination},
                 fmt::format("that is more than {} creatures to a Place", content::kMostPerPlace),
                 "Ask for more Places, or for fewer creatures.");
  } else if (content::Destination destination(options.destination, problems);
             problems.count() == 0) {
    if (field) {
      content::WriteField(options, destination);
    } else {
      content::MapGenerator(options).Write(destination);
    }
    if (problems.count() == 0) report = MakeCheckReport(LoadWorld(destination.staging()));
    if (problems.count() == 0 && report.problems().empty()) destination.Commit();
  }
  for (v1::Problem& problem : problems.List()) *report.add_problems() = std::move(problem);
  return report;
}

}  // namespace umwelt
