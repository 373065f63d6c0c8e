// Where in the sample world an input is played: in the Place that its first line names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/fuzz/command_generator.h"

namespace umwelt::fuzz {

struct Scenario {
  std::string place;
  // Only that Place's region has a population, since starting the rest would take most of a run.
  v1::World world;
  CommandGenerator generator;
};

const Scenario& ScenarioOf(std::string_view input);

using LineMaker = std::string (*)(const CommandGenerator& generator, Random& random);

// A few for each Place: its key, `opening`, and then lines that are made up.
std::vector<std::string> SeedsOfPlay(std::string_view opening, LineMaker make);
// Adds a few lines somewhere after the first.
std::string ExtendPlay(std::string_view input, LineMaker make, Random& random);

}  // namespace umwelt::fuzz
