// Which cells an observer makes out.
#pragma once

#include <cstdint>
#include <vector>

#include <absl/functional/function_ref.h>

#include "actors/rules/perception/perceiver.h"
#include "actors/rules/perception/shadow_casting.h"

namespace umwelt {

// In degrees and metres. Zero is no limit.
struct FieldOfSight {
  double arc = 0;
  double range = 0;
};

// The most among the senses that light may reach, with a lens or without.
FieldOfSight FieldOfSightOf(const PerceptionState& observer);

// Follows one observer in one Place that has ground.
class GroundSight {
 public:
  // No cell is made out from farther away.
  static constexpr int kRadiusCells = 40;

  GroundSight(const World& world, const Perceiver& senses);

  // Calls `found` with each cell that is `wanted` and made out, and again if it is still wanted.
  // Does nothing unless the observer has entered another cell, stopped or turned since the last
  // call, or the light or the ground near it has changed.
  void Look(absl::FunctionRef<bool(Cell)> wanted, absl::FunctionRef<void(Cell)> found);

  // As of the last look.
  const Eye& eye() const { return last_.eye; }

 private:
  struct Lamp {
    Vec spot;
    double intensity;

    bool operator==(const Lamp&) const = default;
  };

  // All that decides what is seen.
  struct Conditions {
    Eye eye;
    // What the observer's senses make of a light of intensity 1 that is close by.
    double gain = 0;
    double ambient = 0;
    // Those that may light something in sight.
    std::vector<Lamp> lamps;
    uint64_t ground_version = 0;
  };

  Conditions ConditionsNow() const;
  std::vector<Lamp> LampsFor(const Conditions& conditions) const;
  // No less than what Lights gives, but with no walls to trace.
  double MostLight(double intensity, double metres) const;
  bool MayShowMore(const Conditions& now) const;
  bool MayBeBrightEnough(Vec spot) const;

  const Perceiver& senses_;
  const v1::Medium& light_;
  const size_t light_slot_;
  // By terrain.
  std::vector<double> passes_;
  Conditions last_;
  // The last look had a wanted cell in its line of sight, or may have had, and did not make it out.
  bool wants_light_ = true;
};

}  // namespace umwelt
