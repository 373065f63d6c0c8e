// The reader of Tiled maps, through the importer and through a Place's `map`. Each must blame a
// line and write nothing, or give a world that passes `check` and runs.
#include <array>

#include "services/content/loader.h"
#include "services/content/tiled/importer.h"
#include "tests/fuzz/archive.h"
#include "tests/fuzz/mutator.h"
#include "tests/fuzz/test_world.h"
#include "tests/services/content/tiled/drawing.h"
#include "tests/services/content/tiled/maps.h"

namespace umwelt::fuzz {
namespace {

// With more, a run would be spent on their brains.
constexpr uint32_t kMaxSpawnedToPlay = 200;

constexpr std::string_view kWorldOfMaps = R"(format: 1
playable: [{kind: human, start: town}]
terrains: {mud: {speed: 0.5}}
places:
  town: {ground: {map: town-1.tmx}, exits: {in: inn}}
  inn: {ground: {map: town-2.tmj}, exits: {out: town}}
)";

bool ImportMaps(const TempDir& source, uint64_t seed) {
  const TempDir destination;
  const ImportOutcome outcome = ImportTiled({source.path(), destination.path()});
  CheckProblems(outcome.errors);
  for (const v1::Problem& error : outcome.errors) {
    // Only spawns can ask for more than a Place holds.
    const std::string& message = error.message();
    if (message.starts_with("the converted world") && message.find("fit") == std::string::npos &&
        message.find("creatures") == std::string::npos) {
      Fail("{}", Describe(error));
    }
    if (!std::filesystem::is_empty(destination.path())) Fail("a failed import left files");
  }
  if (!outcome.errors.empty()) return false;

  const LoadedWorld loaded = CheckImported(outcome.report, destination);
  if (outcome.report.creatures() <= kMaxSpawnedToPlay) PlayBriefly(loaded.world, seed);
  return true;
}

bool RunMaps(std::string_view input) {
  const TempDir folder;
  WriteFiles(Unpack(input), folder);
  const bool imported = ImportMaps(folder, StableHash(input));
  folder.Put("world.yaml", kWorldOfMaps);
  const LoadedWorld loaded = LoadWorld(folder.path());
  CheckProblems(loaded.problems);
  if (loaded.problems.empty()) PlayBriefly(loaded.world, StableHash(input));
  return imported;
}

std::vector<std::string> TiledSeeds() {
  Files files;
  for (const auto& [name, text] : kTownFiles) files[std::string(name)] = text;
  std::vector<std::string> seeds = {Pack(files)};
  for (const auto& [compression, tiles] : kPackedTiles) {
    files["packed.tmx"] = Tmx(3, 2,
                              fmt::format("<layer name='Walls'>\n<data encoding='base64' "
                                          "compression='{}'>\n{}\n</data>\n</layer>",
                                          compression, tiles));
    seeds.push_back(Pack(files));
  }
  return seeds;
}

// Puts an object of any sort and shape on the town's map.
std::string AddMapObject(std::string_view input, Random& random) {
  constexpr std::array kTypes = {"warp", "spawn", "wall", "start"};
  const auto number = [&] {
    return random.Chance(0.1) ? std::string(OddNumber(random))
                              : std::to_string(static_cast<int>(random.Below(140)) - 20);
  };
  const std::string points =
      fmt::format("points='0,0 {},{} {},{}'/>", number(), number(), number(), number());
  const std::array<std::string, 5> forms = {"", "<ellipse/>", "<point/>", "<polygon " + points,
                                            "<polyline " + points};
  const std::string gid =
      random.Chance(0.3) ? fmt::format("gid='{}'", (random.Below(8) << 29) + random.Below(4)) : "";
  Files files = Unpack(input);
  std::string& map = files["town-1.tmx"];
  if (const size_t end = map.rfind(" </objectgroup>"); end != std::string::npos) {
    map.insert(end, fmt::format("<object type='{}' {} x='{}' y='{}' width='{}' height='{}' "
                                "rotation='{}'>{}{}</object>\n",
                                Pick(kTypes, random), gid, number(), number(), number(), number(),
                                number(), TmxProperty("map", "town-2"), Pick(forms, random)));
  }
  return Pack(files);
}

}  // namespace

Target TiledTarget() {
  return {.name = "tiled", .run = RunMaps, .seeds = TiledSeeds, .extend = AddMapObject};
}

}  // namespace umwelt::fuzz
