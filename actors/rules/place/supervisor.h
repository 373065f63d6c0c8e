// Confines a rule that throws to its own Place.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "actors/rules/place/place.h"

namespace umwelt {

// A turn has no effect until it has ended, so one that throws has done nothing outside the Place's
// memory. That is made again from the last snapshot, and whatever threw is put in quarantine. The
// entities get new actors, so their players' sessions send again what has no result.
class Supervisor {
 public:
  // Of restarts that put nothing in quarantine, within Quarantine::kDuration.
  static constexpr int kMaxBlindRestarts = 8;

  Supervisor(ShardLease& shard_lease, const v1::Place& place, uint64_t seed);

  // Both throw if a fault cannot be confined, and then the shard must be loaded again.
  // The Place's own row, if it has one, and the live rows within it, in any order.
  Effects Load(Time now, const std::vector<v1::Row>& rows);
  // `input` is given the Place. If it throws, it is not given it again.
  template <typename Input>
  Effects Turn(Time now, const Input& input) {
    try {
      place_->Begin(now);
      input(*place_);
      return place_->End();
    } catch (const std::exception& error) {
      return Restart(now, error.what());
    }
  }

  std::optional<Time> NextDue() const { return place_->NextDue(); }

 private:
  Effects Restart(Time now, std::string cause);
  // Gives the fault to report, or throws if there is no going on.
  Fault Confine(Time now, std::string cause);

  ShardLease& shard_lease_;
  const v1::Place& definition_;
  uint64_t seed_;
  SavedRows saved_rows_;
  Quarantine quarantine_;
  int blind_restarts_ = 0;
  Time blind_since_;
  // Each takes the address of the last, as the callbacks that it inherits point into it.
  std::optional<Place> place_;
};

}  // namespace umwelt
