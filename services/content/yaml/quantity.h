// Numbers with units.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "actors/rules/bulk/units.h"

namespace umwelt::content {

struct Quantity {
  // In SI units. Absent if the text is invalid, and then `fault` and `remedy` say why.
  std::optional<double> value;
  std::string fault;
  std::string remedy;
};

// Reads "2.5 km/h", "1/2 kg" or "6 ft 2 in". A bare number is in SI units.
Quantity ParseQuantity(std::string_view text, Dimension dimension);

// Writes an SI value in the largest everyday unit that leaves a whole number: "10 min".
std::string FormatQuantity(double value, Dimension dimension);

}  // namespace umwelt::content
