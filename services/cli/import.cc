#include <array>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "services/cli/subcommands.h"
#include "services/content/circle/importer.h"
#include "services/content/loader.h"
#include "services/content/tiled/importer.h"
#include "services/system/json.h"

namespace umwelt::cli {
namespace {

struct CircleFlags {
  std::string source;
  std::string destination;
  std::optional<int> start;
  std::string encoding = "UTF-8";
  bool json = false;
};

struct TiledFlags {
  std::string source;
  std::string destination;
  TiledImport request;
  bool json = false;
};

// A flag that adds to the names that the importer knows.
struct SynonymFlag {
  const char* name;
  tiled::Synonyms tiled::Vocabulary::* synonyms;
  const char* help;
};

constexpr auto kSynonymFlags = std::to_array<SynonymFlag>({
    {"--collision", &tiled::Vocabulary::collision,
     "A layer, class or property that marks collision"},
    {"--warp", &tiled::Vocabulary::warp, "A type of object, or a layer, that is a warp"},
    {"--dest-map", &tiled::Vocabulary::dest_map, "A warp's property for the map that it leads to"},
    {"--dest-x", &tiled::Vocabulary::dest_x, "A warp's property for the column where it lands"},
    {"--dest-y", &tiled::Vocabulary::dest_y, "A warp's property for the row where it lands"},
    {"--dest-object", &tiled::Vocabulary::dest_object,
     "A warp's property for the object where it lands"},
    {"--spawn", &tiled::Vocabulary::spawn, "A type of object, or a layer, that is a spawn"},
    {"--creature", &tiled::Vocabulary::creature, "A spawn's property for what it spawns"},
    {"--count", &tiled::Vocabulary::count, "A spawn's property for how many"},
    {"--respawn", &tiled::Vocabulary::respawn, "A spawn's property for the seconds to respawn"},
    {"--start-object", &tiled::Vocabulary::start, "A type or name of object where players start"},
});

ExitCode PrintImport(const ImportOutcome& outcome, const std::string& destination, bool json) {
  const auto& [report, errors] = outcome;
  if (!errors.empty()) {
    for (const v1::Problem& error : errors) std::cerr << Describe(error) << '\n';
    return Fail(absl::InvalidArgumentError("nothing was imported"));
  }
  if (json) {
    PrintJson(report);
    return ExitCode::kSuccess;
  }
  for (const v1::Problem& warning : report.warnings()) std::cout << Describe(warning) << '\n';
  std::cout << fmt::format(
      "Wrote {}. Regions: {}, Places: {}, exits: {}, kinds: {}, creatures: {}, warnings: {}.\n",
      destination, report.regions(), report.places(), report.exits(), report.kinds(),
      report.creatures(), report.warnings_size());
  return ExitCode::kSuccess;
}

void AddCircleImport(CLI::App& command) {
  const auto flags = std::make_shared<CircleFlags>();
  CLI::App& circle = *command.add_subcommand("circle", "Convert a CircleMUD or tbaMUD world");
  circle.add_option("SRC", flags->source, "Its lib/world folder")->required();
  circle.add_option("DEST", flags->destination, "A new or empty folder")->required();
  circle.add_option("--start", flags->start, "The room where players start (default: 3001)")
      ->type_name("ROOM");
  circle
      .add_option("--encoding", flags->encoding,
                  "That of its files, such as WINDOWS-1252 or KOI8-R (default: UTF-8)")
      ->type_name("NAME");
  circle.add_flag("--json", flags->json, "Print the report as JSON");
  OnRun(circle, [flags] {
    return PrintImport(
        ImportCircle({flags->source, flags->destination, flags->start, flags->encoding}),
        flags->destination, flags->json);
  });
}

void AddTiledImport(CLI::App& command) {
  const auto flags = std::make_shared<TiledFlags>();
  TiledImport& request = flags->request;
  CLI::App& maps = *command.add_subcommand("tiled", "Convert Tiled maps");
  maps.add_option("SRC", flags->source, "A folder of .tmx, .tmj or .json maps, or one map")
      ->required();
  maps.add_option("DEST", flags->destination, "A new or empty folder")->required();
  maps.add_option("--start", request.start, "The map where players start")->type_name("MAP");
  maps.add_option("--cell", request.cell, "The side of a tile (default: 1 m)")->type_name("LENGTH");
  maps.add_option("--blocked", request.blocked, "The terrain of collision (default: wall)")
      ->type_name("TERRAIN");
  maps.add_flag("--dest-pixels", request.dest_in_pixels, "Warps land at pixels, and not at tiles");
  for (const SynonymFlag& flag : kSynonymFlags) {
    const auto add = [flags, &flag](const std::vector<std::string>& names) {
      for (const std::string& name : names) (flags->request.vocabulary.*flag.synonyms).Add(name);
    };
    maps.add_option_function<std::vector<std::string>>(flag.name, add, flag.help)
        ->type_name("NAME")
        ->allow_extra_args(false)
        ->delimiter(',');
  }
  maps.add_flag("--json", flags->json, "Print the report as JSON");
  OnRun(maps, [flags] {
    flags->request.source = flags->source;
    flags->request.destination = flags->destination;
    return PrintImport(ImportTiled(flags->request), flags->destination, flags->json);
  });
}

}  // namespace

void AddImport(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("import", "Convert another game's world to world files");
  command.require_subcommand(1);
  AddCircleImport(command);
  AddTiledImport(command);
}

}  // namespace umwelt::cli
