// A set of valid words, with "did you mean" suggestions for a wrong one.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace umwelt::content {

// Keep one for any list that grows with the world: the constructor sorts the words, so that a
// search can skip all that share a hopeless prefix. The words must outlive the object.
class Choices {
 public:
  Choices() = default;
  explicit Choices(std::span<const std::string_view> words);

  bool Contains(std::string_view word) const;

  // The choice that `word` is most likely a typo for (the first, in a tie), or empty. Gives up
  // after kMaxProblems different words.
  std::string_view Nearest(std::string_view word) const;

  // The remedy for an invalid word: the nearest choice, or else a list of them.
  std::string Suggest(std::string_view word) const;

  // How many letters of the choices its searches have compared with a word.
  size_t letters_compared() const { return letters_compared_; }

 private:
  struct Choice {
    // Without case or accents.
    std::string folded;
    std::string_view word;
    size_t rank;
  };

  const Choice* FindWithin(std::string_view folded, size_t edits) const;

  // By `folded`.
  std::vector<Choice> sorted_;
  std::string listed_;
  mutable std::map<std::string, std::string_view, std::less<>> cache_;
  mutable size_t letters_compared_ = 0;
};

std::string DidYouMean(std::string_view word, std::string_view meant);

template <typename Map>
std::vector<std::string_view> KeysOf(const Map& map) {
  std::vector<std::string_view> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.emplace_back(entry.first);
  return keys;
}

// For a short list, or a single search.
inline std::string_view Nearest(std::string_view word, std::span<const std::string_view> choices) {
  return Choices(choices).Nearest(word);
}

inline std::string SuggestChoices(std::string_view word,
                                  std::span<const std::string_view> choices) {
  return Choices(choices).Suggest(word);
}

}  // namespace umwelt::content
