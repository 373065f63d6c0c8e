#include "actors/rules/bulk/units.h"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/find.h"
#include "actors/rules/language/english.h"
#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

using enum Dimension;

constexpr double kInch = 0.0254;
constexpr double kFoot = 12 * kInch;
constexpr double kPound = 0.45359237;
// The US gallon.
constexpr double kGallon = 231 * kInch * kInch * kInch;

constexpr auto kUnits = std::to_array<Unit>({
    {kDuration, "ms", "millisecond", 0.001, true},
    {kDuration, "s", "second", 1, true},
    {kDuration, "min", "minute", 60, true},
    {kDuration, "h", "hour", 3600, true},
    {kDuration, "d", "day", 86400, true},
    {kDuration, "wk", "week", 7 * 86400},
    {kLength, "mm", "millimeter", 0.001, true},
    {kLength, "cm", "centimeter", 0.01, true},
    {kLength, "m", "meter", 1, true},
    {kLength, "km", "kilometer", 1000, true},
    {kLength, "in", "inch", kInch},
    {kLength, "ft", "foot", kFoot},
    {kLength, "yd", "yard", 3 * kFoot},
    {kLength, "mi", "mile", 5280 * kFoot},
    {kSpeed, "m/s", "m/s", 1, true},
    {kSpeed, "km/h", "kph", 1 / 3.6},
    {kSpeed, "mph", "mph", 0.44704},
    {kMass, "mg", "milligram", 1e-6, true},
    {kMass, "g", "gram", 0.001, true},
    {kMass, "kg", "kilogram", 1, true},
    {kMass, "t", "tonne", 1000, true},
    {kMass, "oz", "ounce", kPound / 16},
    {kMass, "lb", "pound", kPound},
    {kArea, "mm2", "square millimeter", 1e-6, true},
    {kArea, "cm2", "square centimeter", 1e-4, true},
    {kArea, "m2", "square meter", 1, true},
    {kArea, "in2", "square inch", (kInch * kInch)},
    {kArea, "ft2", "square foot", (kFoot * kFoot)},
    {kVolume, "ml", "milliliter", 1e-6, true},
    {kVolume, "l", "liter", 0.001, true},
    {kVolume, "m3", "cubic meter", 1, true},
    {kVolume, "cl", "centiliter", 1e-5},
    {kVolume, "dl", "deciliter", 1e-4},
    {kVolume, "cm3", "cubic centimeter", 1e-6},
    {kVolume, "in3", "cubic inch", (kInch * kInch * kInch)},
    {kVolume, "ft3", "cubic foot", (kFoot * kFoot * kFoot)},
    {kVolume, "fl oz", "fluid ounce", kGallon / 128},
    {kVolume, "pt", "pint", kGallon / 8},
    {kVolume, "qt", "quart", kGallon / 4},
    {kVolume, "gal", "gallon", kGallon},
    {kShare, "%", "percent", 0.01, true},
});

// Other ways to write a unit, and its symbol.
constexpr auto kUnitAliases = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"msec", "ms"},   {"sec", "s"},     {"hr", "h"},          {"'", "ft"},       {"\"", "in"},
    {"m/sec", "m/s"}, {"kmh", "km/h"},  {"km/hr", "km/h"},    {"mi/h", "mph"},   {"kilo", "kg"},
    {"gm", "g"},      {"gramme", "g"},  {"kilogramme", "kg"}, {"sq mm", "mm2"},  {"sq cm", "cm2"},
    {"sq m", "m2"},   {"sq in", "in2"}, {"sq ft", "ft2"},     {"cc", "cm3"},     {"cu m", "m3"},
    {"cu in", "in3"}, {"cu ft", "ft3"}, {"ltr", "l"},         {"floz", "fl oz"}, {"per cent", "%"},
});

// The units that a player reads, from small to large.
std::vector<std::string_view> ScaleOf(Dimension dimension, v1::Units units) {
  using Scale = std::vector<std::string_view>;
  const bool metric = units != v1::UNITS_IMPERIAL;
  if (dimension == kLength) return metric ? Scale{"mm", "cm", "m", "km"} : Scale{"in", "ft", "mi"};
  if (dimension == kMass) return metric ? Scale{"g", "kg", "t"} : Scale{"oz", "lb"};
  return metric ? Scale{"ml", "l"} : Scale{"fl oz", "pt", "gal"};
}

std::optional<double> TakeDecimal(std::string_view& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

// Takes "1/4" off the front of `text`, if that is there.
std::optional<double> TakeRatio(std::string_view& text) {
  std::string_view rest = Trim(text);
  const std::optional<double> above = TakeDecimal(rest);
  if (!above || !rest.starts_with('/')) return std::nullopt;
  rest.remove_prefix(1);
  const std::optional<double> below = TakeDecimal(rest);
  if (!below || *below <= 0) return std::nullopt;
  text = rest;
  return *above / *below;
}

// "0.1 l" for "0,1 l". The comma of "1,000 ml" stays, as it may mark thousands.
std::string WithDecimalPoint(std::string text) {
  const size_t comma = text.find(',');
  if (comma == std::string::npos) return text;
  const bool three_digits = text.find_first_not_of("0123456789", comma + 1) == comma + 4;
  if (!three_digits || text.starts_with("0,")) text[comma] = '.';
  return text;
}

// Takes a number off the front of `text`: "0.5", "1/4", "1 1/2" or a word.
std::optional<double> TakeCount(std::string_view& text) {
  if (const std::optional<double> ratio = TakeRatio(text)) return ratio;
  if (const std::optional<double> number = TakeDecimal(text))
    return *number + std::copysign(TakeRatio(text).value_or(0), *number);
  for (const auto& [words, count] :
       {std::pair<std::string_view, double>("half a ", 0.5), {"a ", 1}}) {
    if (!text.starts_with(words)) continue;
    text.remove_prefix(words.size());
    return count;
  }
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(word.size());
  return ParseCardinal(word);
}

}  // namespace

std::span<const Unit> AllUnits() { return kUnits; }

const Unit* FindUnit(std::string_view name, Dimension dimension) {
  std::string plain = Lowercase(name);
  for (const auto& [written, meant] : {std::pair<std::string_view, std::string_view>("tre", "ter"),
                                       {"²", "2"},
                                       {"³", "3"},
                                       {"^", ""}}) {
    const size_t at = plain.find(written);
    if (at != std::string::npos) plain.replace(at, written.size(), meant);
  }
  // An abbreviation may have full stops, and a plural: "fl. oz.", "mins". But "ms" is no length.
  std::erase(plain, '.');
  const auto abbreviates = [&](std::string_view form) {
    return plain == form || (form.size() > 1 && plain == std::string(form) + 's');
  };
  for (const auto& [alias, symbol] : kUnitAliases) {
    if (abbreviates(alias)) plain = symbol;
  }
  return FindIf(kUnits, [&](const Unit& unit) {
    return unit.dimension == dimension &&
           (abbreviates(unit.symbol) || plain == unit.word || plain == Pluralize(unit.word));
  });
}

std::optional<double> ParseVolume(std::string_view text) {
  const std::string lower = WithDecimalPoint(Lowercase(Trim(text)));
  std::string_view rest = lower;
  const std::optional<double> count = TakeCount(rest);
  const Unit* unit = FindUnit(Trim(rest), kVolume);
  if (!count || !std::isfinite(*count) || unit == nullptr) return std::nullopt;
  return *count * unit->si;
}

std::string FormatMeasure(double si, Dimension dimension, v1::Units units) {
  const Unit* chosen = nullptr;
  for (const std::string_view symbol : ScaleOf(dimension, units)) {
    const Unit* unit = FindUnit(symbol, dimension);
    if (chosen == nullptr || RoundTo(2, si / unit->si) >= 1) chosen = unit;
  }
  const double count = RoundTo(2, si / chosen->si);
  return fmt::format("{:.12g} {}", count,
                     count == 1 ? std::string(chosen->word) : Pluralize(chosen->word));
}

const Unit& DistanceUnitOf(v1::Units units) {
  return *FindUnit(units == v1::UNITS_IMPERIAL ? "ft" : "m", kLength);
}

double RoundTo(int figures, double value) {
  // Going through text makes the result exactly the number that it prints as.
  const std::string text = fmt::format("{:.{}g}", value, figures);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace umwelt
