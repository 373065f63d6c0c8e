// What loadtest/simulator/world has.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace umwelt::sim::ring {

// Each leads east to the next.
inline constexpr std::array kPlaces = {"market", "gate",  "mill", "field",
                                       "quay",   "cliff", "cave", "pass"};
// Their windows show each other.
inline constexpr std::array kWindows = {"market", "quay"};
inline constexpr const char* kWakingPlace = "quay";
inline constexpr std::array kWares = {"ruby", "token", "coin"};
inline constexpr int kGoats = 2;

// In loadtest/simulator/border. To the model, its pieces are one Place.
inline constexpr const char* kMoor = "moor";
inline constexpr std::array kMoorPieces = {"moor-0-0", "moor-1-0", "moor-0-1", kMoor};
inline constexpr double kMoorHalfWidth = 4.5;
inline constexpr int kTokensOnMoor = 6;

struct Character {
  // Also its kind.
  const char* name;
  const char* start;
  // One that keeps a door stays where it is, and nobody else uses that door.
  const char* door = nullptr;
  // A dealer uses only messages, services and instances, so the model does not follow it.
  bool deals = false;

  bool roves() const { return std::string_view(start) == kMoor; }
};

inline constexpr auto kCharacters = std::to_array<Character>({{"tinker", "market"},
                                                              {"tailor", "mill"},
                                                              {"soldier", "quay"},
                                                              {"sailor", "cave"},
                                                              {"beggar", "market"},
                                                              {"porter", "mill", "wicket"},
                                                              {"warden", "cave", "grille"},
                                                              {"broker", "gate", nullptr, true},
                                                              {"banker", "field", nullptr, true},
                                                              {"factor", "cliff", nullptr, true},
                                                              {"drover", kMoor},
                                                              {"ranger", kMoor},
                                                              {"pilgrim", kMoor}});

inline bool IsModelled(const std::string& noun) {
  return std::ranges::any_of(
      kCharacters, [&](const Character& each) { return each.name == noun && !each.deals; });
}

struct Pile {
  const char* place;
  const char* ware;
  int count;
};

inline constexpr auto kOpeningStock = std::to_array<Pile>({{"market", "ruby", 1},
                                                           {"quay", "ruby", 1},
                                                           {"market", "token", 3},
                                                           {"mill", "token", 3},
                                                           {"quay", "token", 3},
                                                           {"cave", "token", 3}});

}  // namespace umwelt::sim::ring
