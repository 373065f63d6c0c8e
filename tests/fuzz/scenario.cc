#include "tests/fuzz/scenario.h"

#include <algorithm>

#include "actors/rules/core/hosting.h"
#include "loadtest/harness/files.h"
#include "services/content/loader.h"
#include "tests/fuzz/mutator.h"

namespace umwelt::fuzz {
namespace {

constexpr int kSeedsPerPlace = 2;
constexpr int kLinesPerSeed = 40;
constexpr size_t kMaxLinesAdded = 8;

const std::vector<Scenario>& Scenarios() {
  static const std::vector<Scenario> kScenarios = [] {
    const LoadedWorld sample = LoadWorld(SourcePath("deploy/worlds/sample"));
    if (!sample.problems.empty()) Fail("{}", Describe(sample.problems.front()));
    const Templates templates(sample.world);
    std::vector<Scenario> scenarios;
    for (const v1::Place& place : sample.world.places()) {
      if (templates.InstancingOf(place) != nullptr) continue;
      v1::World world = sample.world;
      for (v1::Place& other : *world.mutable_places()) {
        if (other.region() != place.region()) other.clear_population();
      }
      scenarios.push_back({place.key(), world, CommandGenerator(world, place.key())});
    }
    return scenarios;
  }();
  return kScenarios;
}

}  // namespace

const Scenario& ScenarioOf(std::string_view input) {
  const std::string_view place = input.substr(0, input.find('\n'));
  const auto found = std::ranges::find(Scenarios(), place, &Scenario::place);
  return found != Scenarios().end() ? *found : Scenarios().front();
}

std::vector<std::string> SeedsOfPlay(std::string_view opening, LineMaker make) {
  Random random(1);
  std::vector<std::string> seeds;
  for (const Scenario& scenario : Scenarios()) {
    for (int i = 0; i < kSeedsPerPlace; ++i) {
      std::string& seed = seeds.emplace_back(fmt::format("{}\n{}", scenario.place, opening));
      for (int n = 0; n < kLinesPerSeed; ++n) seed += '\n' + make(scenario.generator, random);
    }
  }
  return seeds;
}

std::string ExtendPlay(std::string_view input, LineMaker make, Random& random) {
  std::vector<std::string> lines = LinesOf(input);
  for (size_t count = 1 + random.Below(kMaxLinesAdded); count > 0; --count) {
    const auto at = lines.end() - static_cast<int>(random.Below(lines.size()));
    lines.insert(at, make(ScenarioOf(input).generator, random));
  }
  return TextOf(lines);
}

}  // namespace umwelt::fuzz
