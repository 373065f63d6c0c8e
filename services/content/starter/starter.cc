#include "services/content/starter/starter.h"

#include <string>
#include <string_view>
#include <utility>

#include <boost/algorithm/string/replace.hpp>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

#include "services/content/files/destination.h"
#include "services/content/files/embedded.h"
#include "services/content/loader.h"
#include "services/content/starter/schema.h"

namespace umwelt {

v1::CheckReport WriteStarterWorld(const std::filesystem::path& folder) {
  content::Problems problems;
  v1::CheckReport report;
  if (content::Destination destination(folder, problems); problems.count() == 0) {
    const std::string id = boost::uuids::to_string(boost::uuids::random_generator()());
    constexpr std::string_view kWorld = "starter/world/";
    const auto& files = content::EmbeddedFiles();
    for (const auto& [path, text] : files) {
      if (!path.starts_with(kWorld)) continue;
      destination.Write(path.substr(kWorld.size()),
                        boost::replace_all_copy(std::string(text), "RANDOM-ID", id));
    }
    destination.Write(".umwelt/schema.json", content::WorldFileSchema());
    destination.Write(".umwelt/annotations.lua", files.at("annotations.lua"));
    destination.Write(".umwelt/test_annotations.lua",
                      files.at("starter/editor/test_annotations.lua"));
    destination.Write(".luarc.json", files.at("starter/editor/lua_language_server.json"));
    // The starter's own files name their schema. This is for the files that a builder adds.
    destination.Write(".vscode/settings.json", files.at("starter/editor/vscode.json"));
    if (problems.count() == 0) report = MakeCheckReport(LoadWorld(destination.staging()));
    if (problems.count() == 0 && report.problems().empty()) destination.Commit();
  }
  for (v1::Problem& problem : problems.List()) *report.add_problems() = std::move(problem);
  return report;
}

}  // namespace umwelt
