#include "services/content/yaml/folder.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/content/files/text_file.h"
#include "services/content/yaml/yaml_file.h"

namespace umwelt::content {
namespace {

namespace fs = std::filesystem;

// Extensions that editors add on their own. Those of backups, such as .bak and ~, are not listed.
constexpr auto kAddedExtensions =
    std::to_array<std::string_view>({".", ".txt", ".text", ".rtf", ".doc", ".docx", ".odt"});
constexpr auto kTyposOfYaml = std::to_array<std::string_view>({".yam", ".ymal", ".yalm"});
constexpr auto kTiledExtensions = std::to_array<std::string_view>(
    {".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj", ".json", ".xml", ".world"});
constexpr auto kImageExtensions = std::to_array<std::string_view>(
    {".png", ".svg", ".webp", ".jpg", ".jpeg", ".avif", ".bmp", ".gif", ".tif", ".tiff"});

std::string ExtensionOf(const fs::path& path) { return Lowercase(path.extension().native()); }

bool IsYaml(const fs::path& path) {
  return ExtensionOf(path) == ".yaml" || ExtensionOf(path) == ".yml";
}

bool IsLua(const fs::path& path) { return ExtensionOf(path) == ".lua"; }

// The YAML or Lua file name that `path` was probably meant to have, if any.
std::optional<fs::path> MeantName(const fs::path& path) {
  fs::path name = Trim(path.filename().native());
  while (std::ranges::count(kAddedExtensions, ExtensionOf(name)) > 0) name = name.stem();
  if (std::ranges::count(kTyposOfYaml, ExtensionOf(name)) > 0) name.replace_extension(".yaml");
  if (!IsYaml(name) && !IsLua(name)) return std::nullopt;
  return name;
}

class FolderWalker {
 public:
  explicit FolderWalker(Problems& problems) : problems_(problems) {}

  FolderListing Walk(const fs::path& folder) && {
    const std::set<fs::path> paths = Enter(folder);
    // Visit `scripts` first, or a link to that folder could get its files listed as strays.
    for (const fs::path& path : paths) {
      if (Lowercase(path.filename().native()) == "scripts") Visit(path, listing_.scripts);
    }
    for (const fs::path& path : paths) {
      if (Lowercase(path.filename().native()) == "tests") Visit(path, listing_.tests);
    }
    for (const fs::path& path : paths) {
      if (Lowercase(path.filename().native()) == "pictures")
        Visit(path, listing_.stray_scripts, /*among_pictures=*/true);
    }
    for (const fs::path& path : paths) Visit(path, listing_.stray_scripts);
    std::ranges::sort(listing_.yaml);
    std::ranges::sort(listing_.maps);
    std::ranges::sort(listing_.misnamed);
    return std::move(listing_);
  }

 private:
  // A folder's entries, except hidden ones. Empty on a second visit, since links may form a cycle.
  std::set<fs::path> Enter(const fs::path& folder) {
    std::set<fs::path> paths;
    std::error_code error;
    if (!entered_.insert(fs::canonical(folder, error)).second) return paths;
    for (fs::directory_iterator it(folder, error), end; !error && it != end; it.increment(error)) {
      if (!it->path().filename().native().starts_with('.')) paths.insert(it->path());
    }
    if (error) {
      problems_.Add({folder.native()}, "cannot read the folder: " + error.message(),
                    "Give the path of a world's folder, the one with world.yaml in it.");
      problems_.SkipUnknownText();
    }
    return paths;
  }

  void Visit(const fs::path& path, std::vector<fs::path>& lua, bool among_pictures = false) {
    if (std::error_code error; fs::is_directory(path, error)) {
      for (const fs::path& inner : Enter(path)) Visit(inner, lua, among_pictures);
    } else if (IsYaml(path)) {
      listing_.yaml.push_back(path);
    } else if (IsLua(path)) {
      lua.push_back(path);
    } else if (std::ranges::count(kTiledExtensions, ExtensionOf(path)) > 0) {
      listing_.maps.push_back(path);
    } else if (among_pictures && std::ranges::count(kImageExtensions, ExtensionOf(path)) > 0) {
      listing_.pictures.push_back(path);
    } else if (MeantName(path)) {
      listing_.misnamed.push_back(path);
    }
  }

  Problems& problems_;
  std::set<fs::path> entered_;
  FolderListing listing_;
};

}  // namespace

FolderListing ListFolder(const fs::path& folder, Problems& problems) {
  return FolderWalker(problems).Walk(folder);
}

std::vector<WorldFile> ReadFolder(const fs::path& folder, const FolderListing& listing,
                                  Problems& problems) {
  for (const fs::path& path : listing.misnamed) {
    problems.Add({path.native()}, "this file is not read, because of how its name ends",
                 fmt::format("Save it as plain text with the name {}. If it is no part of the "
                             "world, move it out, or begin its name with a dot.",
                             MeantName(path).value_or(path).native()));
    problems.SkipUnknownText();
  }
  std::vector<WorldFile> files;
  files.reserve(listing.yaml.size());
  for (const fs::path& path : listing.yaml) files.push_back({path});
  if (files.empty() && problems.count() == 0) {
    problems.Add({folder.native()}, "the folder has no .yaml files",
                 "A world begins with a world.yaml. Copy the sample world, or convert another "
                 "game's with `umwelt import`.");
  }
  for (WorldFile& file : files) {
    if (std::optional<Lines> lines = ReadLines(file.path, problems)) {
      file.root = ParseYaml(*std::move(lines), file.path.native(), problems);
    } else {
      problems.SkipUnknownText();
    }
  }
  return files;
}

}  // namespace umwelt::content
