// Command text. After the Place, each line is typed by Ann, or if it begins "Bob> " by Bob. An
// empty one lets time pass.
#include <span>

#include "tests/fuzz/mutator.h"
#include "tests/fuzz/scenario.h"
#include "tests/fuzz/test_world.h"

namespace umwelt::fuzz {
namespace {

constexpr std::string_view kByBob = "Bob> ";

bool RunCommands(std::string_view input) {
  const Scenario& scenario = ScenarioOf(input);
  TestWorld test_world(scenario.world);
  DirectPlayer& ann = test_world.Join(test_world.CreateAccount("Ann", scenario.place));
  DirectPlayer& bob = test_world.Join(test_world.CreateAccount("Bob", scenario.place));
  const std::vector<std::string> lines = LinesOf(input);
  for (const std::string& line : std::span(lines).subspan(1)) {
    if (line.starts_with(kByBob)) {
      bob.Type(line.substr(kByBob.size()));
    } else if (!line.empty()) {
      ann.Type(line);
    }
    test_world.Wait(Millis(line.empty() ? 2000 : 30));
  }
  test_world.Finish();
  if (ann.checker.Had(v1::OUTCOME_SCRIPT_FAILED) || bob.checker.Had(v1::OUTCOME_SCRIPT_FAILED))
    Fail("a script of the sample world failed");
  return ann.checker.Had(v1::OUTCOME_OK);
}

std::string MakeCommand(const CommandGenerator& generator, Random& random) {
  if (random.Chance(0.04)) return "";
  const std::string line = generator.Line(random);
  return random.Chance(0.2) ? std::string(kByBob) + line : line;
}

}  // namespace

Target CommandsTarget() {
  return {.name = "commands",
          .run = RunCommands,
          .seeds = [] { return SeedsOfPlay("Bob> introduce myself\ntake all", MakeCommand); },
          .extend = [](std::string_view input,
                       Random& random) { return ExtendPlay(input, MakeCommand, random); }};
}

}  // namespace umwelt::fuzz
