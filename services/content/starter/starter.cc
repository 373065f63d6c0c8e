#include "services/content/starter/starter.h"

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include <boost/algorithm/string/replace.hpp>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

#include "services/content/files/destination.h"
#include "services/content/loader.h"
#include "services/content/starter/schema.h"

namespace umwelt {
namespace {

// Names and contents. The build makes this of the folder `world`, and the scripts' annotations.
constexpr auto kStarterFiles = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "starter_files.inc"
});

// For any editor that has the Lua language server.
constexpr std::string_view kLuaSettings = R"({
  "runtime.version": "Lua 5.4",
  "runtime.builtin": {"coroutine": "disable", "debug": "disable", "io": "disable", "os": "disable", "package": "disable"},
  "workspace.library": [".umwelt"]
}
)";

// The starter's own files name their schema. This is for those that the builder adds.
constexpr std::string_view kCodeSettings = R"({
  "yaml.schemas": {"./.umwelt/schema.json": ["*.yaml", "*.yml"]}
}
)";

}  // namespace

v1::CheckReport WriteStarterWorld(const std::filesystem::path& folder) {
  content::Problems problems;
  v1::CheckReport report;
  if (content::Destination destination(folder, problems); problems.tally() == 0) {
    const std::string id = boost::uuids::to_string(boost::uuids::random_generator()());
    for (const auto& [name, bytes] : kStarterFiles) {
      destination.Write(name, boost::replace_all_copy(std::string(bytes), "RANDOM-ID", id));
    }
    destination.Write(".umwelt/schema.json", content::schema::WorldFileSchema());
    destination.Write(".luarc.json", kLuaSettings);
    destination.Write(".vscode/settings.json", kCodeSettings);
    if (problems.tally() == 0) report = MakeCheckReport(LoadWorld(destination.draft()));
    if (problems.tally() == 0 && report.problems().empty()) destination.Commit();
  }
  for (v1::Problem& problem : problems.List()) *report.add_problems() = std::move(problem);
  return report;
}

}  // namespace umwelt
