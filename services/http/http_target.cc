#include "services/http/http_target.h"

#include <charconv>
#include <utility>

#include <absl/strings/str_split.h>

namespace umwelt {
namespace {

// The text before the first `separator`, and the text after it.
std::pair<std::string, std::string> CutAt(char separator, absl::string_view text) {
  return absl::StrSplit(text, absl::MaxSplits(separator, 1));
}

// In a query, a plus sign stands for a blank.
std::string PercentDecoded(std::string_view text, char plus) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    const std::string_view digits = text.substr(i + 1, 2);
    unsigned char byte = 0;
    if (text[i] == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end()) {
      decoded += static_cast<char>(byte);
      i += digits.size();
    } else {
      decoded += text[i] == '+' ? plus : text[i];
    }
  }
  return decoded;
}

}  // namespace

HttpTarget ParseHttpTarget(std::string_view target) {
  const auto [path, query] = CutAt('?', {target.data(), target.size()});
  HttpTarget parsed{.path = PercentDecoded(path, '+')};
  for (const absl::string_view field : absl::StrSplit(query, '&')) {
    const auto [key, value] = CutAt('=', field);
    if (!key.empty()) parsed.query.emplace(PercentDecoded(key, ' '), PercentDecoded(value, ' '));
  }
  return parsed;
}

}  // namespace umwelt
