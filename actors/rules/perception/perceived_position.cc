#include "actors/rules/perception/perceived_position.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace umwelt {

// The steps are where other things about a reading change too, which makes for fewer updates.
Precision Precision::BySight(double reception, double metres) {
  constexpr double kExactFrom = 0.1 * (1 - 1e-9);
  // However faint, a thing is placed to a tenth of its distance.
  constexpr double kShareOfDistance = 0.1;
  if (reception >= kExactFrom) return {};
  double blur = reception >= 0.0316 ? 1 : reception >= 0.01 ? 2 : reception >= 0.00316 ? 4 : 8;
  while (blur >= 1 && blur > metres * kShareOfDistance) blur /= 2;
  return {.blur = blur >= 1 ? blur : 0};
}

Precision Precision::ByEar(double metres) {
  return {.grid = metres <= kFinestGridWithin ? 4.0 : metres <= 2 * kFinestGridWithin ? 8.0 : 16.0};
}

Vec Precision::Place(Vec spot, uint64_t seed) const {
  if (grid > 0) return {std::trunc(spot.x / grid) * grid, std::trunc(spot.y / grid) * grid, 0};
  if (blur == 0) return spot;
  Random random(Mix(seed, std::bit_cast<uint64_t>(blur)));
  const Vec way = Heading(random.Between(0, 360));
  return spot + (way * (blur * std::sqrt(random.Fraction())));
}

Motion Precision::Follow(const Motion& truth, Time now, uint64_t seed) const {
  constexpr std::chrono::seconds kEndless = std::chrono::years(1);
  if (grid > 0 || truth.resting()) return Motion::Resting(Place(truth.At(now), seed));
  // A walk lasts whole milliseconds, so the last digits of its speed would tell how long it is.
  const auto rounded = [](double metres) { return std::round(metres * 1000) / 1000; };
  const Vec exact = truth.velocity();
  const Vec velocity{rounded(exact.x), rounded(exact.y), rounded(exact.z)};
  const Vec from = Place(truth.from, seed);
  if (velocity == Vec()) return Motion::Resting(from);
  return {from, from + (velocity * static_cast<double>(kEndless.count())), truth.start,
          truth.start + kEndless};
}

uint64_t ErrorSeed(const PerceptionState& source, uint64_t secret) {
  const PerceptionState& root = (source.relay_end ? *source.relay_end : source).outermost();
  if (root.secret != 0) secret = root.secret;
  if (root.SeemsCreature()) return Mix(secret, Raw(root.known_as));
  const Vec spot = root.motion.resting() ? root.motion.to : root.motion.from;
  return Mix(Mix(secret, std::bit_cast<uint64_t>(spot.x)), std::bit_cast<uint64_t>(spot.y));
}

double Precision::Face(double facing) const {
  constexpr double kPoint = 45;
  if (grid > 0) return 0;
  return blur == 0 ? facing : std::fmod(std::round(facing / kPoint) * kPoint, 360);
}

}  // namespace umwelt
