#include "services/content/definitions/definitions.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/content/definitions/built_in.h"

namespace umwelt::content {
namespace {

constexpr size_t kMaxKeyBytes = 100;

}  // namespace

bool DefinitionIndex::Add(const YamlValue& definition) {
  CheckKey(definition.key(), definition);
  keys_.reset();
  const auto [entry, fresh] = all_.emplace(definition.key(), definition);
  if (fresh || entry->second.source().file == kBuiltInFile) {
    entry->second = definition;
    return true;
  }
  definition.Report(fmt::format("the {} {} is already defined at {}", noun_,
                                Quote(definition.key()), FormatLocation(entry->second.source())),
                    "Rename one of them. A key holds for the whole world.");
  return false;
}

bool DefinitionIndex::Check(std::string_view key, const YamlValue& user) const {
  if (all_.contains(key) || std::ranges::count(implied_, key) > 0) return true;
  if (user.problems().MayHaveSkipped(key)) return false;
  if (!keys_) {
    std::vector<std::string_view> keys = KeysOf(all_);
    keys.insert(keys.end(), implied_.begin(), implied_.end());
    keys_.emplace(keys);
  }
  const std::string_view meant = keys_->Nearest(key);
  user.Report(fmt::format("unknown {} {}", noun_, Quote(key)),
              meant.empty() ? fmt::format("Define it under `{}`, or name another.", section_)
                            : DidYouMean(key, meant));
  return false;
}

std::string DefinitionIndex::Resolve(const YamlValue& reference) const {
  std::string key = reference.Name();
  return !key.empty() && Check(key, reference) ? key : "";
}

bool CheckKey(std::string_view key, const YamlValue& user) {
  if (!WordsOfKey(key).empty() && key.size() <= kMaxKeyBytes && Sanitize(key) == key &&
      key.find_first_of("/#") == std::string_view::npos) {
    return true;
  }
  user.Report(
      fmt::format("{} cannot be a key", Quote(key)),
      fmt::format("Use up to {} letters, digits and hyphens, with no / or #.", kMaxKeyBytes));
  return false;
}

std::string WordsOfKey(std::string_view key) {
  std::string words(key);
  std::ranges::replace_if(words, [](char c) { return c == '-' || c == '_'; }, ' ');
  return Sanitize(words);
}

std::string TitleOfKey(std::string_view key) {
  std::vector<std::string> words = SplitWords(WordsOfKey(key));
  for (std::string& word : words) word = Capitalize(word);
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace umwelt::content
