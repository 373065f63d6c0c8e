// Light and colour.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "actors/rules/ids.h"
#include "umwelt/v1/state.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

// Colours mix as paints do. A colour's index has a bit each for red, yellow and blue.
inline constexpr std::array<std::string_view, 8> kPaints = {"white", "red",    "yellow", "orange",
                                                            "blue",  "purple", "green",  "brown"};

// The light that falls on one spot.
class Illumination {
 public:
  // The brightest source sets the intensity, and those about as bright set the colour.
  void Add(double intensity, std::string_view colour);

  double intensity() const;
  // What a thing of this colour looks like in it.
  std::string Tint(const std::string& colour) const;

  // Whether things look the same in both.
  bool operator==(const Illumination& other) const {
    return intensity() == other.intensity() && Paint() == other.Paint();
  }

 private:
  size_t Paint() const;

  // By colour.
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

// A world's first day breaks when it is born.
Sky SkyAt(const v1::World& world, Time now);

}  // namespace umwelt
