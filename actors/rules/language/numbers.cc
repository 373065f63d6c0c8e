// The part of english.h that reads and writes whole numbers.

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <ranges>
#include <vector>

#include "actors/rules/language/english.h"

namespace umwelt {
namespace {

constexpr size_t kLargestSpeltOut = 12;

constexpr auto kCardinals = std::to_array<std::string_view>(
    {"no",       "one",     "two",     "three",     "four",     "five",    "six",
     "seven",    "eight",   "nine",    "ten",       "eleven",   "twelve",  "thirteen",
     "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"});

constexpr auto kOrdinals = std::to_array<std::string_view>(
    {"",           "first",     "second",    "third",       "fourth",     "fifth",     "sixth",
     "seventh",    "eighth",    "ninth",     "tenth",       "eleventh",   "twelfth",   "thirteenth",
     "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth"});

constexpr auto kTens = std::to_array<std::string_view>(
    {"", "ten", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"});

struct Multiplier {
  std::string_view word;
  size_t factor;
};

constexpr auto kMultipliers = std::to_array<Multiplier>(
    {{"dozen", 12}, {"hundred", 100}, {"thousand", 1000}, {"million", 1'000'000}});

// Zero if `word` is not among `words`.
size_t IndexOfWord(std::span<const std::string_view> words, std::string_view word) {
  const auto found = std::ranges::find(words, word);
  return found == words.end() ? 0 : found - words.begin();
}

// "1000" or "1,000". Zero for anything else, such as "1,5".
size_t ValueOfDigits(std::string_view word) {
  std::string digits;
  const bool grouped = word.find(',') != std::string_view::npos;
  for (size_t i = 0; i < word.size(); ++i) {
    if (!grouped || (word.size() - i) % 4 != 0) {
      digits += word[i];
    } else if (word[i] != ',' || digits.empty() || digits.front() == '0') {
      return 0;
    }
  }
  if (digits.find_first_not_of("0123456789") != std::string::npos) return 0;
  size_t value = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return parsed.ec == std::errc::result_out_of_range ? std::numeric_limits<size_t>::max() : value;
}

// A number below a hundred, in words. `units` are the cardinals or the ordinals.
WrittenNumber LeadingSmallNumber(std::span<const std::string_view> words,
                                 std::span<const std::string_view> units) {
  if (words.empty()) return {};
  if (const size_t value = IndexOfWord(units, words[0])) return {value, 1};
  const size_t tens = 10 * IndexOfWord(kTens, words[0]);
  const size_t ones = tens > 0 && words.size() > 1 ? IndexOfWord(units.first(10), words[1]) : 0;
  if (ones > 0) return {tens + ones, 2};
  return tens > 0 && units.data() == kCardinals.data() ? WrittenNumber{tens, 1} : WrittenNumber{};
}

// A number that uses only the first `count` of kMultipliers.
WrittenNumber LeadingNumberBelow(std::span<const std::string_view> words, size_t count) {
  if (words.empty()) return {};
  if (count == 0) {
    const size_t value = ValueOfDigits(words[0]);
    return value > 0 ? WrittenNumber{value, 1} : LeadingSmallNumber(words, kCardinals);
  }
  const auto [word, factor] = kMultipliers.at(count - 1);
  const WrittenNumber times = LeadingNumberBelow(words, count - 1);
  if (times.words == words.size() || words[times.words] != word) return times;
  const size_t most = std::numeric_limits<size_t>::max() / factor - 1;
  WrittenNumber number{std::clamp<size_t>(times.value, 1, most) * factor, times.words + 1};
  const WrittenNumber rest = LeadingNumberBelow(words.subspan(number.words), count - 1);
  if (count == 1 || rest.value >= factor) return number;
  return {number.value + rest.value, number.words + rest.words};
}

}  // namespace

std::string NumberWord(size_t number) {
  if (number <= kLargestSpeltOut) return std::string(kCardinals.at(number));
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string_view OrdinalWord(size_t number) { return kOrdinals.at(number); }

WrittenNumber LeadingCardinal(std::span<const std::string_view> words) {
  constexpr auto kHalfADozen = std::to_array<std::string_view>({"half", "a", "dozen"});
  if (words.size() >= kHalfADozen.size() &&
      std::ranges::equal(words.first(kHalfADozen.size()), kHalfADozen)) {
    return {6, kHalfADozen.size()};
  }
  return LeadingNumberBelow(words, kMultipliers.size());
}

WrittenNumber LeadingOrdinal(std::span<const std::string_view> words) {
  if (words.empty()) return {};
  const std::string_view word = words[0];
  if (word == "other") return {2, 1};
  for (const std::string_view ending : {"st", "nd", "rd", "th", "."}) {
    if (!word.ends_with(ending)) continue;
    if (const size_t value = ValueOfDigits(word.substr(0, word.size() - ending.size())))
      return {value, 1};
  }
  if (constexpr std::string_view kEnding = "ieth"; word.ends_with(kEnding)) {
    const std::string tens = std::string(word.substr(0, word.size() - kEnding.size())) + 'y';
    if (const size_t index = IndexOfWord(kTens, tens)) return {10 * index, 1};
  }
  return LeadingSmallNumber(words, kOrdinals);
}

std::optional<size_t> ParseCardinal(std::string_view word) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(word, '-')) parts.emplace_back(part.begin(), part.end());
  const WrittenNumber number = LeadingCardinal(parts);
  if (number.words == 0 || number.words < parts.size()) return std::nullopt;
  return number.value;
}

}  // namespace umwelt
