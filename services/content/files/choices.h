// The words that may stand somewhere, and which of them a wrong one was meant to be.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace umwelt::content {

// Make one for a list that grows with the world, and keep it: making it sorts the words, and a
// search then passes over all that share a hopeless beginning. The words must outlive it.
class Choices {
 public:
  Choices() = default;
  explicit Choices(std::span<const std::string_view> words);

  bool Contains(std::string_view word) const;

  // The choice that `word` is most likely a slip for, or nothing. Of equals, the first. It seeks no
  // more words than there can be problems listed.
  std::string_view Nearest(std::string_view word) const;

  // A remedy for a word that is not among them: the nearest, or else a list.
  std::string Offer(std::string_view word) const;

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
  mutable std::map<std::string, std::string_view, std::less<>> sought_;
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

inline std::string OfferChoices(std::string_view word, std::span<const std::string_view> choices) {
  return Choices(choices).Offer(word);
}

}  // namespace umwelt::content
