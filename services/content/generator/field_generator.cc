#include "services/content/generator/field_generator.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/random.h"

namespace umwelt::content {
namespace {

// Each square plot has one straight wall, which stays clear of the plot's edge. So no walls meet,
// and every floor cell can be reached.
constexpr size_t kPlotCells = GenerateOptions::kLeastFieldSide;
constexpr size_t kShortestWall = 6;
constexpr size_t kLongestWall = kPlotCells - 4;
// The most that one entry of a population may have.
constexpr int kWanderersPerEntry = 10'000;

std::vector<std::string> WalledRows(size_t side, Random& random) {
  std::vector<std::string> rows(side, std::string(side, '.'));
  for (size_t north = 0; north + kPlotCells <= side; north += kPlotCells) {
    for (size_t west = 0; west + kPlotCells <= side; west += kPlotCells) {
      const size_t length = kShortestWall + random.Below(kLongestWall - kShortestWall + 1);
      const size_t first = 1 + random.Below(kPlotCells - 1 - length);
      const size_t across = 1 + random.Below(kPlotCells - 2);
      const bool runs_east = random.Chance(0.5);
      for (size_t along = first; along < first + length; ++along)
        rows[north + (runs_east ? across : along)][west + (runs_east ? along : across)] = '#';
    }
  }
  return rows;
}

}  // namespace

void WriteField(const GenerateOptions& options, Destination& destination) {
  destination.Write("world.yaml", fmt::format(R"(format: 1
name: The Field of Seed {}
playable:
  - {{kind: human, start: field}}
kinds:
  wanderer: {{is: creature, mass: 70 kg, brain: {{right: [wander]}}}}
)",
                                              options.seed));
  std::string text = "places:\n  field:\n    name: The Field\n";
  if (options.creatures > 0) text += "    population:\n";
  for (int left = options.creatures; left > 0; left -= kWanderersPerEntry) {
    text +=
        fmt::format("      - {{kind: wanderer, count: {}}}\n", std::min(left, kWanderersPerEntry));
  }
  if (options.plain) {
    text += fmt::format("    size: [{0}, {0}]\n", options.field_side);
  } else {
    Random random(options.seed);
    text += fmt::format("    ground:\n      rows: |\n        {}\n",
                        fmt::join(WalledRows(options.field_side, random), "\n        "));
  }
  destination.Write("regions/field.yaml", text);
}

}  // namespace umwelt::content
