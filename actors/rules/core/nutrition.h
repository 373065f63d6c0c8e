// What a body takes in and spends. The unit is one meal: all of a creature's hunger, from 1 to 0.
//
// A grown body is worth one meal to whoever eats it, and costs as much to grow. A birth pays for
// the newborn's body and for what is in its stomach. So no cycle of births and deaths gains energy.
#pragma once

#include <algorithm>

#include "actors/rules/core/limits.h"

namespace umwelt {

inline constexpr double kNewbornHunger = 0.75;
inline constexpr double kBirthCost = kGrowthStep + (1 - kNewbornHunger);

// The share of its own mass that makes a meal, unless a creature's `needs` says otherwise.
inline constexpr double kUsualAppetite = 0.02;

// From a Place to a brain, since the brain's last cycle.
struct Nutrition {
  // The mass of the food, times its kind's `energy`.
  double eaten_kg = 0;
  // How far the food had grown. A half-grown carcass is half a meal at most.
  double ripeness = 1;
  // On growth and births.
  double spent = 0;

  void Add(const Nutrition& more) {
    eaten_kg += more.eaten_kg;
    ripeness = std::min(ripeness, more.ripeness);
    spent += more.spent;
  }
};

// The share of a meal that so much food makes. With no appetite, any food is a whole meal.
inline double ShareOfMeal(double eaten_kg, double own_kg, double appetite) {
  return eaten_kg > 0 ? eaten_kg / std::max(eaten_kg, own_kg * appetite) : 0;
}

}  // namespace umwelt
