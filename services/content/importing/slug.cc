#include "services/content/importing/slug.h"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

constexpr size_t kMaxSlugBytes = 40;

bool BelongsInSlug(unsigned char c) { return c >= 0x80 || absl::ascii_isalnum(c); }

}  // namespace

std::string Slug(std::string_view name, std::string_view fallback) {
  std::string text = Lowercase(Sanitize(name));
  std::erase(text, '\'');
  std::ranges::replace_if(text, [](char c) { return !BelongsInSlug(c); }, ' ');
  std::string slug;
  for (const std::string& word : SplitWords(text)) {
    if (slug.empty() && (word == "a" || word == "an" || word == "the" || word == "some")) continue;
    if (slug.size() + word.size() >= kMaxSlugBytes) break;
    slug += (slug.empty() ? "" : "-") + word;
  }
  return slug.empty() ? std::string(fallback) : slug;
}

}  // namespace umwelt
