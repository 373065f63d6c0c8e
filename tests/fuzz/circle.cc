// The CircleMUD importer. It must blame a line of the source and write nothing, or write a world
// that passes `check` and runs.
#include <array>

#include "services/content/circle/importer.h"
#include "services/content/loader.h"
#include "tests/fuzz/archive.h"
#include "tests/fuzz/mutator.h"
#include "tests/fuzz/test_world.h"
#include "tests/services/content/circle/sources.h"

namespace umwelt::fuzz {
namespace {

bool RunImport(std::string_view input) {
  const TempDir source;
  const TempDir destination;
  WriteFiles(Unpack(input), source);
  const ImportOutcome outcome = ImportCircle({source.path(), destination.path()});
  CheckProblems(outcome.errors);
  for (const v1::Problem& error : outcome.errors) {
    // The importer checks what it has written, but no input here is long enough to pass a limit.
    if (error.message().starts_with("the converted world")) Fail("{}", Describe(error));
    if (!std::filesystem::is_empty(destination.path())) Fail("a failed import left files");
  }
  if (!outcome.errors.empty()) return false;

  PlayBriefly(CheckImported(outcome.report, destination).world, StableHash(input));
  return true;
}

std::vector<std::string> CircleSeeds() {
  std::vector<std::string> seeds;
  for (const CircleSource& source : {kFarm, kRoost}) {
    seeds.push_back(Pack({{"wld/index", "1.wld\n$\n"},
                          {"wld/1.wld", std::string(source.rooms)},
                          {"mob/1.mob", std::string(source.mobs)},
                          {"obj/1.obj", std::string(source.objects)},
                          {"zon/1.zon", std::string(source.zone)}}));
  }
  return seeds;
}

// Puts a new object first, or a new command last in the zone, with numbers that the seeds use.
std::string AddRecord(std::string_view input, Random& random) {
  constexpr std::array kNames = {"sword", "huge bag", "iron cup", "rope", "gold ring", "corpse"};
  constexpr std::array kTypes = {1, 5, 9, 15, 15, 17, 18, 19, 23};
  const auto number = [&] { return 100 + random.Below(4); };
  const auto value = [&] {
    return random.Chance(0.3) ? static_cast<int32_t>(random.Next()) >> random.Below(32)
                              : static_cast<int32_t>(random.Below(16));
  };
  Files files = Unpack(input);
  if (random.Chance(0.5)) {
    const char* name = Pick(kNames, random);
    files["obj/1.obj"].insert(
        0,
        fmt::format("#{}\n{}~\na {}~\n~\n~\n{} {} {}\n{} {} {} 0\n{} 0 0\n", number(), name, name,
                    Pick(kTypes, random), value(), value(), value(), value(), value(), value()));
  } else if (const size_t end = files["zon/1.zon"].rfind("\nS"); end != std::string::npos) {
    const char letter = Pick(std::string_view("MOOGEPPPR"), random);
    files["zon/1.zon"].insert(end,
                              fmt::format("\n{} 0 {} {} {}", letter, number(), number(), number()));
  }
  return Pack(files);
}

}  // namespace

Target CircleTarget() {
  return {.name = "circle", .run = RunImport, .seeds = CircleSeeds, .extend = AddRecord};
}

}  // namespace umwelt::fuzz
