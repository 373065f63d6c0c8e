// Decides which of the things that move a player is told of, and when.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "actors/rules/perception/scene.h"

namespace umwelt {

// While there are bytes to spare, every change of motion is sent at once. Beyond that the near
// things come first, and a far one gets its turn once it has waited in proportion to its distance.
class MotionBudget {
 public:
  static constexpr double kBytesPerSecond = 16'000;
  static constexpr double kBurstBytes = 8'000;

  // A compact motion is small, and holds until the next. A whole thing's runs out, and is renewed
  // in whichever form the player has asked for.
  explicit MotionBudget(bool compact) : compact_(compact) {}

  void OnMoved(const ThingPtr& thing, Time now);
  // The whole thing has been sent for some other reason.
  void OnSent(const ThingPtr& thing, Time now);
  void OnVanished(Handle handle) { waiting_.erase(handle); }
  void Clear() { waiting_.clear(); }
  // For the other changes of the scene, which never wait.
  void Spend(size_t bytes);

  bool idle() const { return waiting_.empty(); }
  // The things to report now. `next` is as in StimulusBatch: without one, nothing is held back.
  std::vector<ThingPtr> Take(Vec observer, Time now, std::optional<Time> next);

 private:
  struct Waiting {
    ThingPtr thing;
    // When what the player was last told stops being true.
    Time outdated;
  };

  const bool compact_;
  absl::flat_hash_map<Handle, Waiting> waiting_;
  double bytes_ = kBurstBytes;
  Time refilled_;
};

}  // namespace umwelt
