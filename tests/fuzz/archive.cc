#include "tests/fuzz/archive.h"

#include <algorithm>

#include "services/content/definitions/built_in.h"
#include "services/content/files/text_file.h"
#include "services/content/loader.h"
#include "tests/fuzz/mutator.h"
#include "tests/fuzz/protocol_checker.h"

namespace umwelt::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFileMark = "=== ";
constexpr size_t kLongestPath = 200;

bool StaysInFolder(std::string_view path) {
  return !path.empty() && path.size() <= kLongestPath && !path.starts_with('/') &&
         path.find("..") == std::string_view::npos &&
         path.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_./") ==
             std::string_view::npos;
}

bool HasLine(const fs::path& file, int64_t line) {
  if (file == content::kBuiltInFile) return line > 0;
  if (!fs::is_regular_file(file)) return line == 0;
  content::Problems ignored;
  if (const auto lines = content::ReadLines(file, ignored))
    return line <= std::max<int64_t>(1, std::ssize(*lines)) && (line > 0 || lines->empty());
  return line > 0;
}

}  // namespace

Files FilesIn(const fs::path& folder) {
  Files files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file())
      files[entry.path().lexically_relative(folder)] = ReadWholeFile(entry);
  }
  return files;
}

std::string Pack(const Files& files) {
  std::string input;
  for (const auto& [path, text] : files) input += fmt::format("{}{}\n{}\n", kFileMark, path, text);
  if (!input.empty()) input.pop_back();
  return input;
}

Files Unpack(std::string_view input) {
  std::map<std::string, std::vector<std::string>> lines;
  std::string path;
  for (std::string& line : LinesOf(input)) {
    if (line.starts_with(kFileMark)) {
      path = line.substr(kFileMark.size());
    } else if (StaysInFolder(path)) {
      lines[path].push_back(std::move(line));
    }
  }
  Files files;
  for (const auto& [name, own] : lines) files[name] = TextOf(own);
  return files;
}

void WriteFiles(const Files& files, const TempDir& folder) {
  for (const auto& [path, text] : files) {
    // A path may lead through another file.
    std::error_code error;
    fs::create_directories((folder / path).parent_path(), error);
    if (!error) folder.Put(path, text);
  }
}

void CheckProblems(std::span<const v1::Problem> problems) {
  for (const v1::Problem& problem :
       problems.first(std::min(problems.size(), content::kMaxProblems))) {
    CheckFields(problem);
    if (problem.file().empty() || !HasLine(problem.file(), problem.line()) ||
        problem.message().empty() || problem.remedy().empty()) {
      Fail("a problem lacks its place, its cause or its remedy: {}", Describe(problem));
    }
  }
}

LoadedWorld CheckImported(const v1::ImportReport& told, const TempDir& destination) {
  CheckFields(told);
  LoadedWorld loaded = LoadWorld(destination.path());
  const v1::CheckReport checked = MakeCheckReport(loaded);
  if (!loaded.problems.empty() || checked.places() != told.places() ||
      checked.exits() != told.exits() || checked.creatures() != told.creatures() ||
      checked.kinds() != told.kinds() || checked.regions() != told.regions()) {
    Fail("`check` says: {}\nThe importer said: {}", checked.ShortDebugString(),
         told.ShortDebugString());
  }
  return loaded;
}

}  // namespace umwelt::fuzz
