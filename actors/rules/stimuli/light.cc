#include "actors/rules/stimuli/light.h"

#include <algorithm>
#include <cmath>

namespace umwelt {
namespace {

// A source tints the light if it is at least this share of the brightest.
constexpr double kTintingShare = 0.5;

}  // namespace

uint8_t PaintOf(std::string_view colour) {
  if (colour.empty()) return 0;
  return static_cast<size_t>(std::ranges::find(kPaints, colour) - kPaints.begin()) % kPaints.size();
}

std::string Illumination::Tint(const std::string& colour) const {
  if (paint == 0 || colour == "black") return colour;
  return std::string(kPaints[PaintOf(colour) | paint]);
}

void Lighting::Add(double intensity, uint8_t paint) {
  brightest_[paint] = std::max(brightest_[paint], intensity);
}

bool Lighting::Shows(double intensity) const {
  return intensity > 0 && intensity >= std::ranges::max(brightest_) * kTintingShare;
}

Illumination Lighting::Sum() const {
  Illumination sum{.intensity = std::ranges::max(brightest_)};
  for (size_t paint = 1; paint < kPaints.size(); ++paint) {
    if (brightest_[paint] > 0 && brightest_[paint] >= sum.intensity * kTintingShare)
      sum.paint |= paint;
  }
  return sum;
}

double GlowOf(const v1::Kind& kind, const v1::EntityState& state) {
  return kind.lamp().flame() && state.flame().lit_ms() == 0 ? 0 : kind.lamp().intensity();
}

bool IsBurntOut(const v1::Kind& kind, const v1::EntityState& state) {
  return kind.lamp().burns_ms() > 0 && state.flame().burnt_ms() >= kind.lamp().burns_ms();
}

Sky SkyAt(const v1::World& world, Time now) {
  const v1::Settings& settings = world.settings();
  struct DayPhase {
    int ends_percent;
    double intensity;
    std::string_view what;
  };
  const std::array<DayPhase, 4> phases = {{{60, settings.daylight(), "the light of day"},
                                           {65, settings.twilight(), "the glow of dusk"},
                                           {95, settings.moonlight(), "moonlight"},
                                           {100, settings.twilight(), "the glow of dawn"}}};
  const int64_t day = settings.day_ms();
  const int64_t into_day = (((MillisOf(now) - world.born_ms()) % day) + day) % day;
  const auto ends = [&](const DayPhase& phase) { return day * phase.ends_percent / 100; };
  const DayPhase& phase =
      *std::ranges::find_if(phases, [&](const DayPhase& each) { return into_day < ends(each); });
  return {phase.intensity, phase.what, now + Millis(ends(phase) - into_day)};
}

double HourAt(const v1::World& world, Time now) {
  constexpr double kSunriseHour = 4.8;
  const int64_t day = world.settings().day_ms();
  const int64_t into_day = (((MillisOf(now) - world.born_ms()) % day) + day) % day;
  return std::fmod(kSunriseHour + (24 * static_cast<double>(into_day) / static_cast<double>(day)),
                   24);
}

}  // namespace umwelt
