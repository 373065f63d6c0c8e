// A sense's arithmetic: how well a stimulus is received, and what can be read from it.
#pragma once

#include <string>
#include <string_view>

#include "actors/rules/perception/scene.h"
#include "actors/rules/random.h"
#include "actors/rules/world.h"
#include "umwelt/v1/stimulus.pb.h"

namespace umwelt {

// What is left of a stimulus after a distance, from 1 down.
double Falloff(const v1::Medium& medium, double metres);

// The nearest power of ten.
v1::Strength StrengthOf(double intensity);
std::string_view StrengthWord(v1::Strength strength);

// Whether `reception` is at least `minimum`, give or take rounding: 0.1 x 10 has to reach 1.
inline bool Reaches(double reception, double minimum) { return reception >= minimum * (1 - 1e-9); }

// Whether every attribute is read exactly.
bool IsClear(const v1::Party& party, double reception);

// Adds to `thing` what this reception makes out of `party`.
void Read(const World& world, const v1::Party& party, double reception, Thing& thing);

// Speech as it is heard: whole at a reception of 1, and losing more words the poorer it is. Empty
// if no word is left.
std::string Garble(std::string_view words, double reception, Random random);

}  // namespace umwelt
