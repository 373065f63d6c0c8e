#include "tests/fuzz/mutator.h"

#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

namespace umwelt::fuzz {
namespace {

constexpr std::string_view kOddNumbers =
    "0 -0 1 -1 2 3 0.5 0.01 0.001 1e-6 1e-9 1e-12 1e-300 5e-324 33 256 1000 10000 65535 100000 "
    "1e6 1e9 1e12 1e15 3e38 1e308 -1e308 2147483647 -2147483648 4294967296 9223372036854775807 "
    "18446744073709551615 nan inf -inf";

// Words that mean something to one of the languages, and text that is hard to pass on.
constexpr auto kOddWords = std::to_array<std::string_view>(
    {"",   "none", "null", "true", "all",   "all.", "2.",     "it",     "the",    "-",
     "_",  ".",    ",",    "~",    "'",     "\"",   "{}",     "{0:",    "[]",     "%s",
     "&a", "*a",   "#",    "@n",   "\\xff", "\xff", "\x1b[m", "\u00a0", "\u202e", "\ufeff"});

bool IsInWord(char c) { return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_'; }

std::vector<std::string_view> WordsIn(std::string_view text) {
  std::vector<std::string_view> words;
  for (size_t start = 0, end = 0; start < text.size(); start = ++end) {
    while (end < text.size() && IsInWord(text[end])) ++end;
    if (end > start) words.push_back(text.substr(start, end - start));
  }
  return words;
}

}  // namespace

std::vector<std::string> LinesOf(std::string_view text) {
  return absl::StrSplit(std::string(text), '\n');
}

std::string TextOf(const std::vector<std::string>& lines) { return absl::StrJoin(lines, "\n"); }

std::string_view OddNumber(Random& random) {
  static const std::vector<std::string_view> kNumbers = WordsIn(kOddNumbers);
  return Pick(kNumbers, random);
}

Mutator::Mutator(const Target& target) : target_(target) {
  for (const std::string& seed : target.seeds()) {
    for (const std::string& line : LinesOf(seed)) {
      lines_.push_back(line);
      std::string_view before;
      for (const std::string_view word : WordsIn(line)) {
        successors_[std::string(std::exchange(before, word))].emplace_back(word);
      }
    }
  }
}

std::string Mutator::Mutate(std::string_view input, Random& random) const {
  if (random.Chance(0.4)) return target_.extend(input, random);
  std::vector<std::string> lines = LinesOf(input);
  const auto line = lines.begin() + static_cast<int>(random.Below(lines.size()));
  if (random.Chance(0.7)) {
    ChangeWord(*line, input, random);
  } else if (random.Chance(0.4)) {
    lines.erase(line);
  } else {
    lines.insert(line, std::string(Pick(random.Chance(0.5) ? lines : lines_, random)));
  }
  return TextOf(lines);
}

void Mutator::ChangeWord(std::string& line, std::string_view input, Random& random) const {
  const std::vector<std::string_view> words = WordsIn(line);
  if (words.empty()) return;
  const size_t index = random.Below(words.size());
  const std::string_view word = words[index];
  const auto successors = successors_.find(index == 0 ? "" : words[index - 1]);
  std::string other;
  if (absl::ascii_isdigit(word.back()) && random.Chance(0.7)) {
    other = OddNumber(random);
  } else if (successors != successors_.end() && random.Chance(0.5)) {
    other = Pick(successors->second, random);
  } else if (random.Chance(0.5)) {
    other = Pick(WordsIn(input), random);
  } else if (random.Chance(0.8)) {
    other = Pick(kOddWords, random);
  } else {
    // For what is recursive, or slow, in the length of its input.
    const std::string again = fmt::format("{}{}", word, random.Chance(0.5) ? " " : "");
    for (size_t count = random.Below(400); count > 0; --count) other += again;
  }
  line.replace(word.data() - line.data(), word.size(), other);
}

}  // namespace umwelt::fuzz
