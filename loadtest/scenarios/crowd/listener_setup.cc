#include "loadtest/swarm/stance.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace umwelt::load {
namespace {

constexpr double kNearMetres = 10;
// The sides of the squares in which a crowd stands.
constexpr double kCloseMetres = 7;
constexpr double kVariedMetres = 20;
// Positions travel as floats, so at the very edge of a range either answer is right.
constexpr double kSlackMetres = 0.01;

struct Manner {
  const char* senses;
  const char* focus;
  double hearing;
};

constexpr auto kManners = std::to_array<Manner>({
    {"open eyes", "focus", 1},
    {"open eyes", "focus hearing", 4},
    {"open eyes", "focus sight", 0.5},
    {"close eyes", "focus", 1},
    {"close eyes", "focus hearing", 5.5},
    {"open eyes", "focus smell", 0.5},
    {"close ears", "focus", 0},
});

v1::Point SpotWithin(const v1::Point& extent, double side, Random& random) {
  const auto along = [&](double length) {
    return static_cast<float>(std::min(length, side) * random.Between(-0.49, 0.49));
  };
  v1::Point spot;
  spot.set_x(along(extent.x()));
  spot.set_y(along(extent.y()));
  return spot;
}

}  // namespace

Stance CloseStance(const v1::Point& extent, Random& random) {
  return {.spot = SpotWithin(extent, kCloseMetres, random)};
}

Stance VariedStance(const v1::Point& extent, int number, double power, Random& random) {
  const Manner& manner = kManners[number % kManners.size()];
  return {.spot = SpotWithin(extent, kVariedMetres, random),
          .commands = {manner.senses, manner.focus},
          .hearing = power * manner.hearing};
}

bool IsSnug(const v1::Point& extent) { return std::hypot(extent.x(), extent.y()) < kNearMetres; }

Hearing HearingOf(const Stance& listener, const Stance& speaker) {
  if (listener.hearing == 0) return Hearing::kNot;
  const double metres = kSlackMetres + std::hypot(listener.spot.x() - speaker.spot.x(),
                                                  listener.spot.y() - speaker.spot.y());
  const double falloff = std::pow(kNearMetres / std::max(metres, kNearMetres), 2);
  return listener.hearing * falloff >= 1 ? Hearing::kWhole : Hearing::kFaint;
}

}  // namespace umwelt::load
