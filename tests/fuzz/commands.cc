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
  const Setting& setting = SettingOf(input);
  Trial trial(setting.world);
  Typist& ann = trial.Join(trial.Enrol("Ann", setting.place));
  Typist& bob = trial.Join(trial.Enrol("Bob", setting.place));
  const std::vector<std::string> lines = LinesOf(input);
  for (const std::string& line : std::span(lines).subspan(1)) {
    if (line.starts_with(kByBob)) {
      bob.Type(line.substr(kByBob.size()));
    } else if (!line.empty()) {
      ann.Type(line);
    }
    trial.Wait(Millis(line.empty() ? 2000 : 30));
  }
  trial.Finish();
  if (ann.witness.Had(v1::OUTCOME_SCRIPT_FAILED) || bob.witness.Had(v1::OUTCOME_SCRIPT_FAILED))
    Fail("a script of the sample world failed");
  return ann.witness.Had(v1::OUTCOME_OK);
}

std::string MakeCommand(const Phrasebook& phrases, Random& random) {
  if (random.Chance(0.04)) return "";
  const std::string line = phrases.Line(random);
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
