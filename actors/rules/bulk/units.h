// Units of measure: those that builders and players write, and those that players read.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "umwelt/v1/bulk.pb.h"

namespace umwelt {

enum class Dimension { kNumber, kDuration, kLength, kSpeed, kMass, kArea, kVolume, kShare };

struct Unit {
  Dimension dimension;
  std::string_view symbol;
  // Written out, in the singular.
  std::string_view word;
  double si;
  // Whether messages to builders, and imported files, may be written in it.
  bool everyday = false;
};

// Within a dimension, the everyday units are in ascending order.
std::span<const Unit> AllUnits();

// By symbol or word, in any case and either spelling. Null if there is none.
const Unit* FindUnit(std::string_view name, Dimension dimension);

// In m3, for "250 ml", "2 pints", "a litre" or "half a gallon".
std::optional<double> ParseVolume(std::string_view text);

// A length, mass or volume for a player, to two figures: "1.5 liters", "3.2 pints".
std::string FormatMeasure(double si, Dimension dimension, v1::Units units);

// The unit in which a player reads and types positions: the metre or the foot.
const Unit& DistanceUnitOf(v1::Units units);

// Rounds to significant figures.
double RoundTo(int figures, double value);

}  // namespace umwelt
