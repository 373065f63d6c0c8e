// What is known of many stimuli at once, so that a sense can pass over them all.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>

#include "actors/rules/core/geometry.h"
#include "actors/rules/core/world.h"

namespace umwelt {

// An upper bound on the intensity in each medium that some sense in the world receives from afar.
class PeakIntensities {
 public:
  // Where a medium's bound is kept. In a world with many media, some share a bound.
  static size_t SlotOf(const World& world, const v1::Medium& medium) {
    const auto& media = world.sensed_media();
    const auto found = std::ranges::find(media, &medium);
    return found == media.end() ? kUnsensed : (found - media.begin()) % kUnsensed;
  }

  double operator[](size_t slot) const { return peaks_[slot]; }
  bool empty() const {
    return std::all_of(peaks_.begin(), peaks_.end() - 1, [](float peak) { return peak == 0; });
  }

  void Add(size_t slot, double intensity) {
    // Rounded up, since a float has fewer digits.
    peaks_[slot] = std::max(peaks_[slot], static_cast<float>(intensity * (1 + 1e-6)));
  }
  void Add(const PeakIntensities& other) {
    for (size_t i = 0; i < peaks_.size(); ++i) peaks_[i] = std::max(peaks_[i], other.peaks_[i]);
  }

 private:
  static constexpr size_t kUnsensed = 7;

  std::array<float, kUnsensed + 1> peaks_{};
};

// A rectangle around some spots, as seen from above.
class BoundingBox {
 public:
  void Add(Vec spot) {
    const auto x = static_cast<float>(spot.x);
    const auto y = static_cast<float>(spot.y);
    west_ = std::min(west_, x);
    east_ = std::max(east_, x);
    south_ = std::min(south_, y);
    north_ = std::max(north_, y);
  }
  void Add(const BoundingBox& other) {
    west_ = std::min(west_, other.west_);
    east_ = std::max(east_, other.east_);
    south_ = std::min(south_, other.south_);
    north_ = std::max(north_, other.north_);
  }

  // No spot that was added is nearer than this.
  double MetresFrom(Vec spot) const {
    constexpr double kRounding = 0.01;
    const double x = std::max({west_ - spot.x, spot.x - east_, 0.0});
    const double y = std::max({south_ - spot.y, spot.y - north_, 0.0});
    return std::max(std::sqrt((x * x) + (y * y)) - kRounding, 0.0);
  }

 private:
  static constexpr float kFar = std::numeric_limits<float>::infinity();

  float west_ = kFar, east_ = -kFar, south_ = kFar, north_ = -kFar;
};

}  // namespace umwelt
