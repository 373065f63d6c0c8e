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

// In words up to twelve, then in digits.
std::string NumberWord(size_t number);

// 3 for "three" or "3".
std::optional<size_t> ParseCardinal(std::string_view word);

// 3 for "third" or "3rd".
std::optional<size_t> ParseOrdinal(std::string_view word);

// "a, b and c".
std::string ListOf(std::span<const std::string> items);

}  // namespace umwelt
