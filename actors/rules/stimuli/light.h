// Light and colour.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/state.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

// Colours mix as paints do. A colour's index has a bit each for red, yellow and blue.
inline constexpr std::array<std::string_view, 8> kPaints = {"white", "red",    "yellow", "orange",
                                                            "blue",  "purple", "green",  "brown"};

// Any colour that is not a paint counts as white.
uint8_t PaintOf(std::string_view colour);

// The light that falls on one spot.
struct Illumination {
  double intensity = 0;
  uint8_t paint = 0;

  // What a thing of this colour looks like in this light.
  std::string Tint(const std::string& colour) const;

  bool operator==(const Illumination&) const = default;
};

// Adds up the lights that reach one spot.
class Lighting {
 public:
  void Add(double intensity, uint8_t paint);
  // Whether a light of this intensity could change the sum.
  bool Shows(double intensity) const;
  // The brightest source sets the intensity, and those about as bright set the colour.
  Illumination Sum() const;

 private:
  std::array<double, kPaints.size()> brightest_{};
};

// The intensity of the light that an entity makes.
double GlowOf(const v1::Kind& kind, const v1::EntityState& state);

bool IsBurntOut(const v1::Kind& kind, const v1::EntityState& state);

struct Sky {
  double intensity;
  // As in Signal.what.
  std::string_view what;
  Time until;
};

// A world's first dawn is at its `born_ms`.
Sky SkyAt(const v1::World& world, Time now);

// From 0 up to 24, however long the day is. 12 is the middle of the daylight.
double HourAt(const v1::World& world, Time now);

}  // namespace umwelt
