#include "services/http/http_target.h"

#include <algorithm>
#include <charconv>
#include <tuple>
#include <utility>

namespace umwelt {
namespace {

// What is before the first `separator`, and what is after it.
std::pair<std::string_view, std::string_view> CutAt(char separator, std::string_view text) {
  const size_t at = std::min(text.find(separator), text.size());
  return {text.substr(0, at), text.substr(std::min(at + 1, text.size()))};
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
  auto [path, query] = CutAt('?', target);
  HttpTarget parsed{.path = PercentDecoded(path, '+')};
  while (!query.empty()) {
    std::string_view field;
    std::tie(field, query) = CutAt('&', query);
    const auto [key, value] = CutAt('=', field);
    if (!key.empty()) parsed.query.emplace(PercentDecoded(key, ' '), PercentDecoded(value, ' '));
  }
  return parsed;
}

}  // namespace umwelt
