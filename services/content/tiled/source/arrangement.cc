#include "services/content/tiled/source/arrangement.h"

#include <cmath>
#include <set>
#include <string>
#include <system_error>

#include <absl/strings/numbers.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unicode/regex.h>

#include "actors/rules/language/text.h"
#include "services/content/files/text_file.h"
#include "services/content/tiled/source/label.h"

namespace umwelt::tiled {
namespace {

constexpr size_t kMaxArrangementBytes = size_t{1} << 20;

[[noreturn]] void RefuseArrangement(const std::filesystem::path& file, const std::string& message) {
  throw MapError({file.native()}, message, "Save the world again from Tiled.");
}

// The pattern's first two groups are the map's column and row.
void AddMatches(const std::filesystem::path& file, const nlohmann::json& pattern,
                std::vector<ArrangedMap>& maps) {
  // ICU's steps take about a millisecond each.
  constexpr int32_t kMaxMatchingSteps = 20;
  UErrorCode status = U_ZERO_ERROR;
  const std::string expression = pattern.at("regexp");
  icu::RegexMatcher matcher(icu::UnicodeString::fromUTF8(expression), 0, status);
  if (U_FAILURE(status) != 0 || matcher.groupCount() != 2)
    RefuseArrangement(file, content::Quote(expression) + " is not a pattern with two groups");
  matcher.setTimeLimit(kMaxMatchingSteps, status);

  std::error_code error;
  const std::set<std::filesystem::path> beside(
      std::filesystem::directory_iterator(std::filesystem::absolute(file).parent_path(), error),
      {});
  for (const std::filesystem::path& path : beside) {
    const auto name = icu::UnicodeString::fromUTF8(path.filename().native());
    const auto number = [&](int group, double& into) {
      std::string digits;
      return absl::SimpleAtod(matcher.group(group, status).toUTF8String(digits), &into);
    };
    Vec at;
    if (matcher.reset(name).find(status) != 0 && number(1, at.x) && number(2, at.y)) {
      maps.push_back(
          {file.parent_path() / path.filename(),
           {(at.x * pattern.value("multiplierX", 1.0)) + pattern.value("offsetX", 0.0),
            (at.y * pattern.value("multiplierY", 1.0)) + pattern.value("offsetY", 0.0)}});
    }
    if (U_FAILURE(status) != 0)
      RefuseArrangement(file, content::Quote(expression) + " takes too long to match");
  }
}

}  // namespace

std::optional<Cell> ArrangedMap::CornerFor(Vec tile_size, Cell first) const {
  const Vec cells{offset.x / tile_size.x, offset.y / tile_size.y};
  const auto is_whole = [](double count) {
    return std::abs(count) <= kMaxCoordinate && count == std::floor(count);
  };
  if (!is_whole(cells.x) || !is_whole(cells.y)) return std::nullopt;
  return Cell{static_cast<int>(cells.x) + first.column, static_cast<int>(cells.y) + first.row};
}

std::vector<ArrangedMap> ReadArrangement(const std::filesystem::path& file) {
  content::Problems problems;
  const std::optional<std::string> text = content::ReadText(file, kMaxArrangementBytes, problems);
  if (!text) throw MapError(problems.List().front());
  std::vector<ArrangedMap> maps;
  try {
    const nlohmann::json world = nlohmann::json::parse(*text);
    const nlohmann::json none = nlohmann::json::array();
    const auto list = [&](const char* key) -> const nlohmann::json& {
      return world.contains(key) ? world.at(key) : none;
    };
    for (const nlohmann::json& map : list("maps")) {
      maps.push_back({NamedFile(file, map.at("fileName").get<std::string>()),
                      {map.value("x", 0.0), map.value("y", 0.0)}});
    }
    for (const nlohmann::json& pattern : list("patterns")) AddMatches(file, pattern, maps);
  } catch (const nlohmann::json::exception& error) {
    constexpr size_t kMaxCauseBytes = 160;
    const std::string cause = error.what();
    RefuseArrangement(file,
                      fmt::format("this is not a Tiled world: {}",
                                  Sanitize(cause.substr(cause.find("] ") + 2, kMaxCauseBytes))));
  }
  return maps;
}

}  // namespace umwelt::tiled
