// English grammar, with no knowledge of the world.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace umwelt {

// "loaves of bread" for "loaf of bread".
std::string Pluralize(std::string_view noun);

// "a" or "an", by the sound that the phrase begins with.
std::string_view IndefiniteArticle(std::string_view phrase);

// In words up to twelve, then in digits: "2,000".
std::string NumberWord(size_t number);

// "third" for 3. `number` must be from 1 to 19.
std::string_view OrdinalWord(size_t number);

struct WrittenNumber {
  // From 1. A number that is too large becomes the maximum.
  size_t value = 0;
  // How many words the number takes. Zero if they do not begin with a number.
  size_t words = 0;
};

// The number that lower-case words begin with: "1,000", "twenty one", "2 dozen", "hundred five".
WrittenNumber LeadingCardinal(std::span<const std::string_view> words);
// "third", "3rd", "3.", "twenty first".
WrittenNumber LeadingOrdinal(std::span<const std::string_view> words);

// 3 for "three" or "3", and 21 for "twenty-one".
std::optional<size_t> ParseCardinal(std::string_view word);

// "a, b and c".
std::string ListOf(std::span<const std::string> items);

}  // namespace umwelt
