#include "services/content/tiled/source/label.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include "actors/rules/language/text.h"

namespace umwelt::tiled {

std::string FoldName(std::string_view name) {
  std::string folded = Lowercase(Sanitize(name));
  std::erase_if(folded, [](unsigned char c) { return c == ' ' || absl::ascii_ispunct(c); });
  return folded;
}

std::optional<double> ParseNumber(std::string_view text) {
  double number = 0;
  if (!absl::SimpleAtod({text.data(), text.size()}, &number) || !std::isfinite(number)) {
    return std::nullopt;
  }
  return number;
}

std::optional<double> ParseCoordinate(std::string_view text) {
  const std::optional<double> number = ParseNumber(text);
  return number && std::abs(*number) <= kMaxCoordinate ? number : std::nullopt;
}

std::filesystem::path NamedFile(const std::filesystem::path& from, std::string_view name) {
  std::string path(name);
  std::ranges::replace(path, '\\', '/');
  return from.parent_path() / path;
}

}  // namespace umwelt::tiled
