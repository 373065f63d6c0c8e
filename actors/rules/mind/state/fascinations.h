// A creature's interest in each opportunity. It drops with repetition, and then recovers.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "actors/rules/mind/state/fading.h"
#include "actors/rules/perception/scene.h"
#include "umwelt/v1/mind.pb.h"

namespace umwelt {

class Fascinations {
 public:
  // Beyond this many worn fascinations, the one that has recovered most is reset to 1.
  static constexpr size_t kMaxWorn = 32;
  // Of those, this many may be records of failure. Beyond that, the oldest is forgotten.
  static constexpr size_t kMaxSetbacks = 12;

  Fascinations(const v1::MindSettings& settings, const v1::MindState& state);

  // For something that is done with an object, or if that is null in the Place.
  static uint64_t KeyOf(std::string_view what, const Thing* object, const Scene& scene);

  // From 0 to 1. Each fascination starts at 1.
  double Of(uint64_t key, Age now) const;
  void Wear(uint64_t key, Age now);

  // After `patience` failures in a row, the creature gives up for four times the `recovery`. Each
  // further failure makes that four times as long, up to 256 times.
  void NoteFailure(uint64_t key, Age now);
  void NoteSuccess(uint64_t key);
  bool HasGivenUp(uint64_t key, double patience, Age now) const;

  void Save(v1::MindState& state) const;

 private:
  struct Worn {
    uint64_t key;
    double level;
    Age since;
  };
  struct Setback {
    uint64_t key;
    uint32_t failures;
    Age since;
  };

  double Recovered(const Worn& worn, Age now) const;
  void MakeRoom(Age now);

  const v1::MindSettings* settings_;
  std::vector<Worn> worn_;
  // Oldest first.
  std::vector<Setback> setbacks_;
};

}  // namespace umwelt
