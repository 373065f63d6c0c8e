#include "loadtest/scenarios/crowd/listener_setup.h"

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

struct SenseSetting {
  const char* senses;
  const char* focus;
  double hearing;
};

constexpr auto kSenseSettings = std::to_array<SenseSetting>({
    {"open eyes", "focus", 1},
    {"open eyes", "focus hearing", 4},
    {"open eyes", "focus sight", 0.5},
    {"close eyes", "focus", 1},
    {"close eyes", "focus hearing", 5.5},
    {"open eyes", "focus smell", 0.5},
    {"close ears", "focus", 0},
});

v1::Point RandomPosition(const v1::Point& extent, double side, Random& random) {
  const auto along = [&](double length) {
    return static_cast<float>(std::min(length, side) * random.Between(-0.49, 0.49));
  };
  v1::Point position;
  position.set_x(along(extent.x()));
  position.set_y(along(extent.y()));
  return position;
}

}  // namespace

ListenerSetup CloseListener(const v1::Point& extent, Random& random) {
  return {.position = RandomPosition(extent, kCloseMetres, random)};
}

ListenerSetup VariedListener(const v1::Point& extent, int number, double power, Random& random) {
  const SenseSetting& setting = kSenseSettings[number % kSenseSettings.size()];
  return {.position = RandomPosition(extent, kVariedMetres, random),
          .commands = {setting.senses, setting.focus},
          .hearing = power * setting.hearing};
}

bool IsWithinNearRange(const v1::Point& extent) {
  return std::hypot(extent.x(), extent.y()) < kNearMetres;
}

Hearing HearingOf(const ListenerSetup& listener, const ListenerSetup& speaker) {
  if (listener.hearing == 0) return Hearing::kNothing;
  const double metres = kSlackMetres + std::hypot(listener.position.x() - speaker.position.x(),
                                                  listener.position.y() - speaker.position.y());
  const double falloff = std::pow(kNearMetres / std::max(metres, kNearMetres), 2);
  return listener.hearing * falloff >= 1 ? Hearing::kWhole : Hearing::kFaint;
}

}  // namespace umwelt::load
