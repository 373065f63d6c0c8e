#include "services/content/tiled/atlas.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <system_error>
#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/content/definitions/built_in.h"
#include "services/content/files/text_file.h"
#include "services/content/ground_keys.h"
#include "services/content/importing/folders.h"
#include "services/content/importing/slug.h"
#include "services/content/tiled/unique_keys.h"

namespace umwelt::tiled {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxKeptStemBytes = 60;

std::string LowerExtension(const fs::path& path) { return Lowercase(path.extension().native()); }

bool HasMapExtension(const fs::path& path) {
  const std::string extension = LowerExtension(path);
  return extension == ".tmx" || extension == ".tmj" || extension == ".json" || extension == ".xml";
}

// A game's folders have other JSON and XML, which need not even be valid.
bool IsMapFile(const fs::path& path) {
  const std::string extension = LowerExtension(path);
  if (extension != ".json" && extension != ".xml") return HasMapExtension(path);
  content::Problems ignored;
  const std::string text = content::ReadText(path, kMaxMapBytes, ignored).value_or("");
  const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
  return has("tilewidth") && has(extension == ".json" ? "\"layers\"" : "<map ");
}

// A dot may be part of a map's name, as in "1.5".
std::string PathKey(fs::path path) {
  if (HasMapExtension(path)) path.replace_extension();
  return Lowercase(path.lexically_normal().native());
}

// The file's name as it is, if that makes a plain key.
std::string KeyOfFile(const fs::path& name) {
  const std::string& text = name.native();
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  const bool kept = text.size() <= kMaxKeptStemBytes && HasLetterOrDigit(text) &&
                    std::ranges::all_of(text, plain);
  return kept ? text : Slug(text, "map");
}

}  // namespace

Atlas::Atlas(const TiledImport& request, content::Problems& problems, Warnings& warnings) {
  std::error_code error;
  if (!fs::exists(request.source, error)) {
    problems.Add({request.source.native()}, "there is no such folder",
                 "Give the folder that has the maps, or one map.");
    return;
  }
  if (IsFolder(request.source)) {
    List(request.source, warnings);
    std::ranges::copy_if(ListVisible(request.source), std::back_inserter(notices_), IsNotice);
  } else {
    files_.push_back(request.source);
  }
  Read(request, problems, warnings);
  if (problems.count() > 0) return;
  SettleTerrains(warnings);
  if (sites_.empty()) {
    problems.Add({request.source.native()},
                 files_.empty() ? "there are no Tiled maps in this folder"
                                : "no map has a cell that can be walked",
                 files_.empty() ? "Give a folder with .tmx, .tmj or .json maps in it."
                                : "Leave some cells free of collision.");
  }
  GiveKeys();
}

const Site* Atlas::Find(std::string_view name, const fs::path& from) const {
  for (const fs::path& path : {NamedFile(from, name), NamedFile({}, name)}) {
    if (const auto found = by_path_.find(PathKey(path)); found != by_path_.end()) {
      return found->second;
    }
  }
  for (const std::string& key : {PathKey(NamedFile({}, name).filename()), Lowercase(name)}) {
    if (const auto found = by_name_.find(key); found != by_name_.end()) return found->second;
  }
  return nullptr;
}

void Atlas::List(const fs::path& folder, Warnings& warnings) {
  // Links may form a cycle.
  if (std::error_code error; !entered_.insert(fs::canonical(folder, error)).second) return;
  for (const fs::path& path : ListVisible(folder)) {
    if (IsFolder(path)) {
      List(path, warnings);
    } else if (IsMapFile(path)) {
      files_.push_back(path);
    } else if (LowerExtension(path) == ".world") {
      arrangements_.push_back(path);
    }
  }
}

void Atlas::Read(const TiledImport& request, content::Problems& problems, Warnings& warnings) {
  std::vector<MapError> not_orthogonal;
  int64_t cells = 0;
  for (const fs::path& file : files_) {
    try {
      Site& site = sites_.emplace_back(reader_.Read(file), request, warnings);
      site.file =
          file == request.source ? file.filename() : file.lexically_relative(request.source);
      cells += std::ssize(site.ground.cells);
    } catch (const OrientationError& error) {
      not_orthogonal.push_back(error);
    } catch (const MapError& error) {
      error.AddTo(problems);
    }
    if (cells <= content::kMaxWorldCells) continue;
    problems.Add({request.source.native()},
                 fmt::format("the maps have more than {} tiles in all", content::kMaxWorldCells),
                 "Import fewer of them.");
    return;
  }
  for (const MapError& error : not_orthogonal) {
    const v1::Problem& problem = error.problem();
    warnings.Add({problem.file(), static_cast<int>(problem.line())},
                 problem.message() + ", so it is left out", problem.remedy());
    if (sites_.empty()) error.AddTo(problems);
  }
}

void Atlas::SettleTerrains(Warnings& warnings) {
  content::Problems none;
  std::map<std::string, bool> walkable;
  for (const content::YamlValue& terrain : content::BuiltInSection("terrains", none).Entries()) {
    const std::optional<content::YamlValue> speed = terrain.Find("speed");
    walkable[terrain.key()] = !speed || ParseNumber(speed->Text()) != 0.0;
  }
  for (const Site& site : sites_) {
    for (const NamedTerrain& terrain : site.ground.terrains) {
      if (walkable.contains(terrain.name)) continue;
      const auto [entry, fresh] = new_terrains_.emplace(terrain.name, true);
      if (terrain.solid) entry->second = false;
      if (!fresh) continue;
      warnings.Count(terrain.source,
                     "new terrains are like floor or wall until world.yaml says more",
                     content::Quote(terrain.name));
    }
  }
  walkable.insert(new_terrains_.begin(), new_terrains_.end());
  for (Site& site : sites_) {
    FindWalkableCells(walkable, site);
    if (!site.walkable.empty()) continue;
    warnings.Add(site.source, "no cell of the map can be walked, so it is left out");
  }
  std::erase_if(sites_, [](const Site& site) { return site.walkable.empty(); });
}

void Atlas::GiveKeys() {
  std::map<std::string, int> namesakes;
  for (const Site& site : sites_) ++namesakes[PathKey(site.file.filename())];
  UniqueKeys keys;
  for (Site& site : sites_) {
    const std::string stem = PathKey(site.file.filename());
    const fs::path folder = namesakes[stem] > 1 ? site.file.parent_path() : fs::path();
    site.key = keys.Take(KeyOfFile(folder / site.file.stem()));
    by_path_.emplace(PathKey(site.file), &site);
    by_name_.emplace(stem, &site);
  }
  for (const Site& site : sites_) {
    by_name_.emplace(Lowercase(site.key), &site);
    if (!site.title.empty()) by_name_.emplace(Lowercase(site.title), &site);
  }
}

}  // namespace umwelt::tiled
