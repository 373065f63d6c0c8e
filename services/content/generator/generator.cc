// The map is a grid, cut into square parishes, each a region. A parish has an inn at one corner, a
// wolves' lair at the other, and meadows between.
#include "services/content/generator/generator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/random.h"
#include "services/content/files/destination.h"
#include "services/content/generator/generated_kinds.h"
#include "services/content/loader.h"

namespace umwelt::content {
namespace {

constexpr int kParishSide = 4;
// Fewer than this to a parish, and the wolves would be too few to last. So a sparse world has some
// parishes that are full and the rest empty.
constexpr int kViablePopulation = 64;
// Beyond this, what each has to take in about the others is no fair test of anything.
constexpr int kMostPerPlace = 500;

struct Parish {
  // Indexes into the grid, row by row.
  std::vector<int> cells;
  int creatures = 0;
};

struct Shares {
  explicit Shares(int all)
      : pedlars(all / 50),
        people((all + 6) / 12),
        wolves((all + 4) / 11),
        hares(all / 4),
        plants(all - pedlars - people - wolves - hares) {}

  int pedlars, people, wolves, hares, plants;
};

class Cartographer {
 public:
  explicit Cartographer(const GenerateOptions& options)
      : options_(options),
        random_(options.seed),
        width_(kParishSide * static_cast<int>(std::ceil(std::sqrt(options.places) / kParishSide))) {
    std::map<int, Parish> by_corner;
    for (int cell = 0; cell < options.places; ++cell) {
      by_corner[(cell / width_ / kParishSide * width_) + (cell % width_ / kParishSide)]
          .cells.push_back(cell);
    }
    for (auto& [corner, parish] : by_corner) parishes_.push_back(std::move(parish));
    Settle();
  }

  void Write(Destination& destination) {
    const Parish& first = *std::ranges::max_element(parishes_, {}, &Parish::creatures);
    destination.Write("world.yaml",
                      fmt::format("format: 1\nname: The Parishes of Seed {}\nplayable:\n"
                                  "  - {{kind: human, start: {}, kit: [pebble]}}\n",
                                  options_.seed, KeyOf(first.cells.front())));
    const Shares shares(first.creatures);
    const int meadows = static_cast<int>(MeadowsOf(first).size());
    destination.Write("kinds.yaml",
                      GeneratedKinds({.plants_per_meadow = 1.0 * shares.plants / meadows,
                                      .hares_per_meadow = 1.0 * shares.hares / meadows,

                                      .wolves = shares.wolves}));
    for (size_t i = 0; i < parishes_.size(); ++i)
      destination.Write(fmt::format("regions/parish-{}.yaml", i + 1), RegionFile(parishes_[i]));
  }

 private:
  using Population = std::map<int, std::map<std::string_view, int>>;

  // Shares the creatures out by area, among as many of the largest parishes as they can stock.
  void Settle() {
    std::vector<Parish*> order;
    order.reserve(parishes_.size());
    for (Parish& parish : parishes_) order.push_back(&parish);
    for (size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[random_.Below(i)]);
    std::ranges::stable_sort(order, std::greater(),
                             [](Parish* each) { return each->cells.size(); });
    order.resize(std::clamp<size_t>(options_.creatures / kViablePopulation, 1, order.size()));

    int64_t cells = 0;
    for (const Parish* parish : order) cells += std::ssize(parish->cells);
    int64_t left = options_.creatures;
    for (Parish* parish : order) {
      parish->creatures = static_cast<int>(left * std::ssize(parish->cells) / cells);
      left -= parish->creatures;
      cells -= std::ssize(parish->cells);
    }
  }

  // One that is too small for an inn and a lair is all meadow.
  static std::vector<int> MeadowsOf(const Parish& parish) {
    const std::vector<int>& cells = parish.cells;
    return cells.size() < 4 ? cells : std::vector(cells.begin() + 1, cells.end() - 1);
  }

  Population Populate(const Parish& parish) {
    const Shares shares(parish.creatures);
    const std::vector<int> meadows = MeadowsOf(parish);
    Population population;
    const auto scatter = [&](std::string_view kind, int count) {
      const size_t first = random_.Below(meadows.size());
      for (int i = 0; i < count; ++i) ++population[meadows[(first + i) % meadows.size()]][kind];
    };
    scatter("grass", shares.plants);
    scatter("hare", shares.hares);
    scatter("pedlar", shares.pedlars);
    population[parish.cells.back()]["wolf"] = shares.wolves;
    for (int i = 0; i < shares.people; ++i)
      ++population[parish.cells.front()][kGeneratedPeople[random_.Below(kGeneratedPeople.size())]];
    for (const int cell : parish.cells) population[cell]["pebble"] = 1;
    return population;
  }

  std::string RegionFile(const Parish& parish) {
    const std::vector<int> meadows = MeadowsOf(parish);
    Population population = Populate(parish);
    std::string text = "places:\n";
    for (const int cell : parish.cells) {
      const bool meadow = std::ranges::count(meadows, cell) > 0;
      const bool inn = !meadow && cell == parish.cells.front();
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
  std::vector<Parish> parishes_;
};

}  // namespace
}  // namespace umwelt::content

namespace umwelt {

v1::CheckReport GenerateWorld(const GenerateOptions& options) {
  content::Problems problems;
  v1::CheckReport report;
  if (options.creatures > int64_t{options.places} * content::kMostPerPlace) {
    problems.Add({options.destination},
                 fmt::format("that is more than {} creatures to a Place", content::kMostPerPlace),
                 "Ask for more Places, or for fewer creatures.");
  } else if (content::Destination destination(options.destination, problems);
             problems.tally() == 0) {
    content::Cartographer(options).Write(destination);
    if (problems.tally() == 0) report = MakeCheckReport(LoadWorld(destination.draft()));
    if (problems.tally() == 0 && report.problems().empty()) destination.Commit();
  }
  for (v1::Problem& problem : problems.List()) *report.add_problems() = std::move(problem);
  return report;
}

}  // namespace umwelt
