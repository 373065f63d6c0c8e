#include "services/content/quantity.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt::content {
namespace {

struct Unit {
  Dimension dimension;
  std::string_view symbol;
  // Written out, in the singular.
  std::string_view word;
  double si;
  // Whether messages and imported files may be written in it.
  bool everyday = false;
};

constexpr auto kUnits = std::to_array<Unit>({
    {Dimension::kDuration, "ms", "millisecond", 0.001, true},
    {Dimension::kDuration, "s", "second", 1, true},
    {Dimension::kDuration, "min", "minute", 60, true},
    {Dimension::kDuration, "h", "hour", 3600, true},
    {Dimension::kDuration, "d", "day", 86400, true},
    {Dimension::kLength, "mm", "millimetre", 0.001, true},
    {Dimension::kLength, "cm", "centimetre", 0.01, true},
    {Dimension::kLength, "m", "metre", 1, true},
    {Dimension::kLength, "km", "kilometre", 1000, true},
    {Dimension::kLength, "in", "inch", 0.0254},
    {Dimension::kLength, "ft", "feet", 0.3048},
    {Dimension::kLength, "yd", "yard", 0.9144},
    {Dimension::kSpeed, "m/s", "m/s", 1, true},
    {Dimension::kSpeed, "km/h", "kph", 1 / 3.6},
    {Dimension::kSpeed, "mph", "mph", 0.44704},
});

Quantity NoQuantity(std::string fault, std::string remedy) {
  return {std::nullopt, std::move(fault), std::move(remedy)};
}

Quantity ApplyUnit(double number, std::string_view written, Dimension dimension) {
  const std::string name = Lowercase(written);
  std::vector<std::string_view> symbols;
  for (const Unit& unit : kUnits) {
    if (unit.dimension != dimension) continue;
    if (name == unit.symbol || name == unit.word || name == std::string(unit.word) + 's') {
      return {number * unit.si};
    }
    symbols.push_back(unit.symbol);
  }
  if (symbols.empty()) return NoQuantity("is not a plain number", "Write the number alone.");
  return NoQuantity("has no unit that fits here",
                    fmt::format("Write one number and one of: {}.", fmt::join(symbols, ", ")));
}

}  // namespace

Quantity ParseQuantity(std::string_view text, Dimension dimension) {
  const std::string clean = Sanitize(text);
  std::string_view rest = clean;
  if (rest.starts_with('+')) rest.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error == std::errc::result_out_of_range) {
    return NoQuantity("is out of range", "Write a number of an everyday size.");
  }
  if (error != std::errc() || !std::isfinite(number)) {
    return NoQuantity("is not a finite number", "Write it in digits, such as 2 or 0.5.");
  }
  rest.remove_prefix(end - rest.data());
  if (rest.starts_with(',')) {
    std::string pointed = clean;
    std::ranges::replace(pointed, ',', '.');
    return NoQuantity("has a decimal comma",
                      fmt::format("Write {:.40} with a point. Thousands take no mark.", pointed));
  }
  return rest.empty() ? Quantity{number} : ApplyUnit(number, Trim(rest), dimension);
}

std::string FormatQuantity(double value, Dimension dimension) {
  std::string text = fmt::format("{}", value);
  for (const Unit& unit : kUnits) {
    const double count = value / unit.si;
    if (unit.dimension == dimension && unit.everyday && count != 0 && count == std::round(count)) {
      text = fmt::format("{} {}", count, unit.symbol);
    }
  }
  return text;
}

}  // namespace umwelt::content
