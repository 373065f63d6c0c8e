#include "services/content/library.h"

#include <set>
#include <vector>

#include <fmt/format.h>

#include "services/content/files/embedded.h"

namespace umwelt::content {
namespace {

constexpr std::string_view kLibraryFolder = "library/";
constexpr std::string_view kLuaEnding = ".lua";
constexpr const char* kCommonModule = "common";

}  // namespace

const std::map<std::string, std::string_view>& LibraryModules() {
  static const auto kModules = [] {
    std::map<std::string, std::string_view> modules;
    for (const auto& [path, source] : EmbeddedFiles()) {
      std::string_view name = path;
      if (!name.starts_with(kLibraryFolder) || !name.ends_with(kLuaEnding)) continue;
      name.remove_prefix(kLibraryFolder.size());
      name.remove_suffix(kLuaEnding.size());
      if (name.find('/') == std::string_view::npos) modules.emplace(name, source);
    }
    return modules;
  }();
  return kModules;
}

void AddLibrary(const YamlValue& value, v1::World& world) {
  std::vector<std::string_view> known;
  for (const auto& [name, source] : LibraryModules()) known.push_back(name);
  std::set<std::string> wanted;
  for (const YamlValue& item : value.Items()) {
    const std::string name = item.Name();
    if (name == "all") {
      wanted.insert(known.begin(), known.end());
    } else if (LibraryModules().contains(name)) {
      wanted.insert(name);
    } else {
      item.Report("the library has no module " + Quote(name), Choices(known).Suggest(name));
    }
  }
  if (wanted.empty()) return;
  wanted.erase(kCommonModule);
  std::vector<std::string> in_order = {kCommonModule};
  in_order.insert(in_order.end(), wanted.begin(), wanted.end());
  for (const std::string& name : in_order) {
    v1::Script& script = *world.add_scripts();
    script.set_path(fmt::format("{}{}{}", kLibraryFolder, name, kLuaEnding));
    script.set_source(std::string(LibraryModules().at(name)));
  }
}

}  // namespace umwelt::content
