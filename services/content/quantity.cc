#include "services/content/quantity.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt::content {
namespace {

Quantity NoQuantity(std::string fault, std::string remedy) {
  return {std::nullopt, std::move(fault), std::move(remedy)};
}

Quantity ApplyUnit(double number, std::string_view written, Dimension dimension) {
  if (const Unit* unit = FindUnit(written, dimension)) return {number * unit->si};
  std::vector<std::string_view> symbols;
  for (const Unit& unit : AllUnits()) {
    if (unit.dimension == dimension) symbols.push_back(unit.symbol);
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
  for (const Unit& unit : AllUnits()) {
    const double count = value / unit.si;
    if (unit.dimension == dimension && unit.everyday && count != 0 && count == std::round(count)) {
      text = fmt::format("{} {}", count, unit.symbol);
    }
  }
  return text;
}

}  // namespace umwelt::content
