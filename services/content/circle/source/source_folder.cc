#include "services/content/circle/source/source_folder.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/content/circle/source/parser.h"
#include "services/content/importing/folders.h"

namespace umwelt::circle {
namespace {

namespace fs = std::filesystem;

struct Subfolder {
  std::string_view name;
  void (*parse)(Scanner&, Records&, Warnings&);
};

constexpr auto kSubfolders = std::to_array<Subfolder>(
    {{"zon", ParseZones}, {"wld", ParseRooms}, {"mob", ParseMobs}, {"obj", ParseObjects}});

std::optional<content::Lines> ReadSource(const fs::path& file, const std::string& encoding,
                                         content::Problems& problems, Warnings& warnings) {
  std::optional<content::Lines> lines = content::ReadLines(
      file, problems,
      {encoding, " If all the files are in one encoding, give it with --encoding."});
  if (!lines || encoding == content::Encoding().name) return lines;
  // Forks convert their files to UTF-8 one at a time, and any bytes are valid in most old
  // encodings.
  content::Problems ignored;
  if (const auto as_utf8 = content::ReadLines(file, ignored); as_utf8 && as_utf8 != lines) {
    const auto line = std::ranges::mismatch(*lines, *as_utf8).in1 - lines->begin() + 1;
    warnings.Count(
        {file.native(), static_cast<int>(line)},
        fmt::format("files that are valid UTF-8 are read as {}, and may be garbled", encoding),
        Sanitize(file.filename().native()));
  }
  return lines;
}

// Takes the files that the index names out of `unread`.
std::vector<fs::path> FollowIndex(const fs::path& index, const content::Lines& lines,
                                  std::set<fs::path>& unread, content::Problems& problems) {
  std::vector<fs::path> files;
  for (size_t i = 0; i < lines.size() && !Trim(lines[i]).starts_with('$'); ++i) {
    const std::string_view name = Trim(lines[i]);
    if (name.empty()) continue;
    const fs::path file = index.parent_path() / name;
    if (unread.erase(file) > 0) {
      files.push_back(file);
    } else if (std::ranges::find(files, file) == files.end()) {
      problems.Add(
          {index.native(), static_cast<int>(i) + 1},
          fmt::format("the index names {}, which is not in its folder", content::Quote(name)),
          "Restore the file, or remove this line.");
    }
  }
  return files;
}

void ReadSubfolder(const fs::path& folder, const Subfolder& subfolder, const std::string& encoding,
                   Records& records, content::Problems& problems, Warnings& warnings) {
  std::set<fs::path> unread = ListVisible(folder);
  std::vector<fs::path> files;
  if (unread.erase(folder / "index") > 0) {
    const auto lines = ReadSource(folder / "index", encoding, problems, warnings);
    files = FollowIndex(folder / "index", lines.value_or(content::Lines()), unread, problems);
  } else {
    for (const fs::path& file : unread) {
      if (file.extension() == fmt::format(".{}", subfolder.name)) files.push_back(file);
    }
    for (const fs::path& file : files) unread.erase(file);
    warnings.Add({folder.native()},
                 files.empty()
                     ? fmt::format("found no .{} files", subfolder.name)
                     : fmt::format("there is no index, so every .{} file is read", subfolder.name));
  }
  for (const fs::path& file : unread) {
    warnings.Count({file.native()}, "files that no index names are left out",
                   Sanitize(file.filename().native()));
  }
  for (const fs::path& file : files) {
    std::optional<content::Lines> lines = ReadSource(file, encoding, problems, warnings);
    if (!lines) continue;
    Scanner in(*std::move(lines), records.file_names.emplace_back(file.native()), problems,
               warnings);
    subfolder.parse(in, records, warnings);
  }
}

// A world is worth having without its shops, so nothing in them is an error.
void ReadShops(const fs::path& folder, const std::string& encoding, Records& records,
               Warnings& warnings) {
  content::Problems problems;
  ReadSubfolder(folder, {"shp", ParseShops}, encoding, records, problems, warnings);
  for (const v1::Problem& problem : problems.List()) {
    warnings.Add({problem.file(), static_cast<int>(problem.line())},
                 "shops are left out, because " + problem.message());
  }
}

std::string_view ExplainLeftOut(const fs::path& name) {
  if (name == "trg") return "triggers are not carried over";
  if (name == "qst") return "quests are not carried over";
  return "this is no part of a world that Umwelt knows, and is left out";
}

}  // namespace

void ReadSourceFolder(const fs::path& folder, const std::string& encoding, SourceFolder& source,
                      content::Problems& problems, Warnings& warnings) {
  const std::array<fs::path, 3> candidates = {folder, folder / "world", folder / "lib" / "world"};
  const auto* world =
      std::ranges::find_if(candidates, [](const fs::path& path) { return IsFolder(path / "wld"); });
  if (world == candidates.end()) {
    problems.Add(
        {folder.native()},
        IsFolder(folder) ? "there is no wld folder in this one" : "there is no such folder",
        "Give the lib/world folder of a CircleMUD or tbaMUD.");
    return;
  }
  for (const Subfolder& subfolder : kSubfolders) {
    ReadSubfolder(*world / subfolder.name, subfolder, encoding, source.records, problems, warnings);
  }
  if (source.records.rooms.empty() && problems.count() == 0) {
    problems.Add({(*world / "wld").native()}, "there are no rooms", "List some in its index.");
  }

  for (const fs::path& path : ListVisible(*world)) {
    if (IsNotice(path)) {
      source.notices.push_back(path);
    } else if (path.filename() == "shp" && IsFolder(path)) {
      ReadShops(path, encoding, source.records, warnings);
    } else if (std::ranges::count(kSubfolders, path.filename().native(), &Subfolder::name) == 0) {
      warnings.Add({path.native()}, ExplainLeftOut(path.filename()));
    }
  }
  if (*world == folder) return;
  for (const fs::path& path : ListVisible(folder)) {
    if (IsNotice(path)) source.notices.push_back(path);
  }
}

}  // namespace umwelt::circle
