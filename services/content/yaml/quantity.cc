#include "services/content/yaml/quantity.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>
#include <vector>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt::content {
namespace {

constexpr std::string_view kDigits = "0123456789";

Quantity NoQuantity(std::string fault, std::string remedy) {
  return {std::nullopt, std::move(fault), std::move(remedy)};
}

// Takes the characters of `set` off the front of `text`.
std::string_view TakeRun(std::string_view& text, std::string_view set) {
  const std::string_view run = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(run.size());
  return run;
}

// Replaces a word processor's fractions, blanks, feet and inches with ASCII.
std::string ToAsciiSigns(std::string_view text) {
  return Sanitize(absl::StrReplaceAll(std::string(text), {{"½", " 1/2"},
                                                          {"⅓", " 1/3"},
                                                          {"⅔", " 2/3"},
                                                          {"¼", " 1/4"},
                                                          {"¾", " 3/4"},
                                                          {"⅛", " 1/8"},
                                                          {"\u2044", "/"},
                                                          {"\u2212", "-"},
                                                          {"\u2009", " "},
                                                          {"\u202F", " "},
                                                          {"’", "'"},
                                                          {"′", "'"},
                                                          {"”", "\""},
                                                          {"″", "\""},
                                                          {"''", "\""},
                                                          {"’’", "\""}}));
}

// Whether `mark` groups the digits into thousands, as in 12,345,678.
bool GroupsThousands(std::string_view digits, char mark) {
  const size_t first = digits.find(mark);
  if (first == 0 || first > 3 || digits[0] == '0' || (digits.size() - first) % 4 != 0) return false;
  for (size_t i = 0; i < digits.size(); ++i) {
    const bool due = i >= first && (i - first) % 4 == 0;
    if (due ? digits[i] != mark : kDigits.find(digits[i]) == std::string_view::npos) return false;
  }
  return true;
}

// A comma marks decimals in some countries and thousands in others, so it is refused, with each
// number that the writer may have meant. Nothing if `text` has no such marks.
std::optional<Quantity> RefuseMarks(std::string_view text) {
  const size_t start = std::min(text.find_first_of(kDigits), text.size());
  const size_t stop = text.find_first_not_of("0123456789,. ", start);
  const std::string_view number = Trim(text.substr(start, stop - start));
  const auto written = [&](std::string digits, char thousands, char decimals) {
    std::erase(digits, thousands);
    std::ranges::replace(digits, decimals, '.');
    return fmt::format("{:.20}{:.40}{:.20}", text.substr(0, start), digits,
                       text.substr(start + number.size()));
  };
  std::optional<std::string> grouped;
  for (const auto& [thousands, decimals] :
       {std::pair(',', '.'), {'.', ','}, {' ', ','}, {' ', '.'}}) {
    // A lone point is always a decimal point.
    if (thousands == '.' && number.find('.') == number.find_last_of(".,")) continue;
    if (GroupsThousands(number.substr(0, number.find(decimals)), thousands)) {
      grouped = written(std::string(number), thousands, decimals);
    }
  }
  const size_t comma = number.find(',');
  const bool lone_comma =
      comma != std::string_view::npos && number.find_first_of(",. ") == number.find_last_of(",. ");
  const std::string pointed = written(std::string(number), ' ', ',');
  if (grouped && lone_comma) {
    return NoQuantity("can be read in two ways",
                      fmt::format("Write {} if the comma marks thousands, or {} if it is a decimal "
                                  "comma.",
                                  *grouped, pointed));
  }
  if (grouped) return NoQuantity("has a mark for thousands", fmt::format("Write {}.", *grouped));
  if (lone_comma) {
    return NoQuantity("has a decimal comma", fmt::format("Write {}, with a point.", pointed));
  }
  return std::nullopt;
}

// Takes "1/2" off the front of `text`, if that is there.
std::optional<double> TakeFraction(std::string_view& text) {
  const auto whole = [](std::string_view digits) {
    double number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
  };
  std::string_view rest = text;
  const std::string_view above = TakeRun(rest, kDigits);
  if (above.empty() || TakeRun(rest, "/") != "/") return std::nullopt;
  const double below = whole(TakeRun(rest, kDigits));
  if (below == 0) return std::nullopt;
  text = rest;
  return whole(above) / below;
}

// Takes "2.5", "1/2" or "1 1/2" off the front of `text`.
Quantity TakeNumber(std::string_view& text) {
  if (const std::optional<double> fraction = TakeFraction(text)) return {fraction};
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::result_out_of_range) {
    return NoQuantity("is out of range", "Write a number of an everyday size.");
  }
  if (error != std::errc() || !std::isfinite(number) || text.starts_with('-')) {
    return NoQuantity("is not a finite number", "Write it in digits, such as 2 or 0.5.");
  }
  text = Trim(text.substr(end - text.data()));
  return {number + TakeFraction(text).value_or(0)};
}

// Takes a unit off the front of `text`. In "m2" a digit is a part of it, and in "1h30min" not.
const Unit* TakeUnit(std::string_view& text, Dimension dimension) {
  for (const size_t end : {text.size(), std::min(text.find_first_of(kDigits), text.size())}) {
    const Unit* unit = FindUnit(Trim(text.substr(0, end)), dimension);
    // "6 ft2" is no length, though "6'2" is.
    const bool power =
        end > 0 && end + 1 == text.size() && text[end - 1] != ' ' && text[end - 1] != '\'';
    if (unit == nullptr || power) continue;
    text.remove_prefix(end);
    return unit;
  }
  return nullptr;
}

Quantity RefuseUnit(Dimension dimension) {
  std::vector<std::string_view> symbols;
  for (const Unit& unit : AllUnits()) {
    if (unit.dimension == dimension) symbols.push_back(unit.symbol);
  }
  return NoQuantity("has no unit that fits here",
                    fmt::format("Write a number and one of: {}.", fmt::join(symbols, ", ")));
}

// Reads "2.5 kg", or amounts in ever smaller units, such as "1 h 30 min" or "1 h and 30 min".
Quantity AddUp(std::string_view written, Dimension dimension) {
  const std::string parts =
      absl::StrReplaceAll(std::string(written), {{", and ", " "}, {" and ", " "}, {", ", " "}});
  std::string_view text = parts;
  double sum = 0;
  const Unit* last = nullptr;
  do {
    Quantity count = TakeNumber(text);
    if (!count.value || (text.empty() && last == nullptr)) return count;
    const bool inches = text.empty() && last->symbol == "ft";
    const Unit* unit = inches ? FindUnit("in", dimension) : TakeUnit(text, dimension);
    if (unit == nullptr) return RefuseUnit(dimension);
    const double amount = *count.value * unit->si;
    if (last != nullptr && (unit->si >= last->si || amount >= last->si)) {
      return NoQuantity("has parts that do not add up",
                        "Write one number and one unit, or go from the largest unit down.");
    }
    sum += amount;
    last = unit;
  } while (!text.empty());
  return {sum};
}

// A property such as "3/4" or "1 2" is a text, so only digits make a plain number.
Quantity ReadPlainNumber(std::string_view text) {
  const bool fraction = text.find('/') != std::string_view::npos;
  Quantity number = TakeNumber(text);
  if (!number.value || (text.empty() && !fraction)) return number;
  return NoQuantity("is not a plain number", text.empty()
                                                 ? fmt::format("Write {:g}.", *number.value)
                                                 : "Write the number alone.");
}

}  // namespace

Quantity ParseQuantity(std::string_view text, Dimension dimension) {
  const std::string plain = ToAsciiSigns(text);
  if (std::optional<Quantity> invalid = RefuseMarks(plain)) return *std::move(invalid);
  const bool negative = plain.starts_with('-');
  const std::string_view rest =
      Trim(std::string_view(plain).substr(negative || plain.starts_with('+') ? 1 : 0));
  Quantity quantity =
      dimension == Dimension::kNumber ? ReadPlainNumber(rest) : AddUp(rest, dimension);
  if (quantity.value && negative) *quantity.value = -*quantity.value;
  return quantity;
}

std::string FormatQuantity(double value, Dimension dimension) {
  std::string text = fmt::format("{}", value);
  for (const Unit& unit : AllUnits()) {
    const double count = value / unit.si;
    if (unit.dimension == dimension && unit.everyday && count != 0 && count == std::round(count)) {
      text = fmt::format("{} {}", count, unit.symbol);
    }
  }
  return text;
}

}  // namespace umwelt::content
