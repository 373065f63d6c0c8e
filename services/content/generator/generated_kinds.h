// The kinds of a generated world.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace umwelt::content {

inline constexpr int kMeadowMetres = 20;
inline constexpr std::array<std::string_view, 4> kGeneratedPeople = {"farmer", "shepherd", "carter",
                                                                     "reeve"};

// How many a parish begins with, and so should keep.
struct Stocking {
  double plants_per_meadow;
  double hares_per_meadow;
  int wolves;
};

// The text of kinds.yaml.
std::string GeneratedKinds(const Stocking& stocking);

}  // namespace umwelt::content
