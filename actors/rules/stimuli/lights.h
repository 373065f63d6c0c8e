// The light that falls on any spot of a Place, at one moment.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "actors/rules/ground/ground.h"
#include "actors/rules/stimuli/light.h"

namespace umwelt {

// The least reception of light by which a Place, its details and its ground can be made out.
inline constexpr double kLightToSeeBy = 0.01;

// A lamp, or a relay through which light comes.
struct LightSource {
  LineEnd at;
  double intensity = 0;
  uint8_t paint = 0;
  // As in Lamp.range.
  double range = 0;
};

class Lights {
 public:
  // On ground, a lamp lights fully only this far, which is still enough to read a face by.
  static constexpr double kPoolMetres = 5;

  // `ground` may be null.
  Lights(const v1::Medium& light, std::shared_ptr<const Ground> ground, const Lighting& ambient,
         std::vector<LightSource> lamps);

  Lighting At(const LineEnd& spot) const;
  // Whether every spot has the ambient light, and no other.
  bool uniform() const { return lamps_.empty(); }
  // Whether each lamp lights all things alike, if they are within this distance of it.
  bool IsEvenWithin(double metres) const;

 private:
  // How far a lamp lights fully.
  double NearOf(const LightSource& lamp) const;
  double Share(double near, double metres) const;
  void Add(const LightSource& lamp, const LineEnd& spot, Lighting& lighting) const;

  const v1::Medium& light_;
  const std::shared_ptr<const Ground> ground_;
  const Lighting ambient_;
  // From west to east, each with its range. Those that the ambient light drowns are left out.
  std::vector<LightSource> lamps_;
  double brightest_ = 0;
  double longest_range_ = 0;
};

}  // namespace umwelt
