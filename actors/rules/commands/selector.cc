#include "actors/rules/commands/selector.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "actors/rules/language/english.h"

namespace umwelt {
namespace {

bool BeginsWith(NameWords words, std::initializer_list<std::string_view> choices) {
  return !words.empty() && std::ranges::count(choices, words.front().plain) > 0;
}

// Takes one of the choices off the front, if more follows and no hyphen ties it to that.
bool TakeWord(NameWords& words, std::initializer_list<std::string_view> choices) {
  if (words.size() < 2 || !BeginsWith(words, choices) || words.front().hyphenated) return false;
  words = words.subspan(1);
  return true;
}

// Returns zero if there is no number. The "two" of "two-handed" is not one.
size_t TakeNumber(NameWords& words, WrittenNumber (*leading)(std::span<const std::string_view>)) {
  std::vector<std::string_view> plain;
  for (const NameWord& word : words) plain.emplace_back(word.plain);
  WrittenNumber number = leading(plain);
  while (number.words > 0 && words[number.words - 1].hyphenated)
    number = leading(std::span(plain).first(number.words - 1));
  words = words.subspan(number.words);
  return number.value;
}

// What is written as a number, but counts nothing: "0", "-1", "minus two", "1.5", "1/2".
bool TakeImpossibleNumber(NameWords& words) {
  NameWords rest = words;
  const bool negative = TakeWord(rest, {"-", "minus", "negative"});
  if (negative && TakeNumber(rest, LeadingCardinal) > 0) {
    words = rest;
    return true;
  }
  const std::string_view word = rest.front().plain;
  const bool numeric = word.find_first_not_of("0123456789.,/+^e%") == std::string_view::npos &&
                       word.find_first_of("0123456789") != std::string_view::npos;
  if (rest.size() < 2 || !(numeric || word == "zero" || word == "no")) return false;
  words = rest.subspan(1);
  return true;
}

}  // namespace

Selector ReadSelector(NameWords words) {
  using enum Selector::Amount;
  Selector selector;
  const auto pass_determiners = [&] {
    while (TakeWord(words, {"the", "of"})) {
    }
    selector.mine |= TakeWord(words, {"my"});
  };
  pass_determiners();
  if (BeginsWith(words, {"all", "everything"}) && words.size() == 1) return {.amount = kAll};
  if (TakeWord(words, {"all", "every", "each"})) selector.amount = kAll;
  if (TakeWord(words, {"a", "an"})) selector.amount = kArticle;
  if (TakeWord(words, {"some"})) selector.amount = kSome;
  pass_determiners();

  selector.last = TakeWord(words, {"last"});
  if (!selector.last && words.size() > 1) selector.ordinal = TakeNumber(words, LeadingOrdinal);
  if (TakeWord(words, {"both", "couple"})) {
    selector.amount = kNumber;
    selector.count = 2;
  } else if (const size_t count = TakeNumber(words, LeadingCardinal)) {
    selector.amount = kNumber;
    selector.count = count;
  } else if (TakeWord(words, {"few", "several", "many", "half", "most"})) {
    selector.amount = kVague;
  } else if (!words.empty() && TakeImpossibleNumber(words)) {
    selector.amount = kImpossible;
  }
  pass_determiners();
  selector.words = words;
  return selector;
}

NameWords WithoutArticles(NameWords words) {
  while (TakeWord(words, {"the", "a", "an", "some", "of"})) {
  }
  return words;
}

}  // namespace umwelt
