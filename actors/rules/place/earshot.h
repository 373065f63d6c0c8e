// Carries sound through exits.
#pragma once

#include <cstdint>
#include <deque>
#include <utility>

#include "actors/rules/place/site.h"

namespace umwelt {

class Earshot {
 public:
  // With these a shout carries two Places, or one through a shut door, and speech none.
  static constexpr double kOpenGain = 0.05;
  static constexpr double kShutGain = 0.005;
  static constexpr double kLeastCarried = 0.1;

  explicit Earshot(Site& site) : site_(site) {}

  // Emits a sound here, and passes it on.
  void Emit(v1::Stimulus sound);

  // A sound has been passed on from another Place.
  void Receive(EntityId from, v1::Stimulus sound);

 private:
  static constexpr size_t kRememberedSounds = 256;

  Site& site_;
  // Ids and intensities, so that a ring of Places does not pass a sound round and round.
  std::deque<std::pair<uint64_t, double>> carried_;
};

}  // namespace umwelt
