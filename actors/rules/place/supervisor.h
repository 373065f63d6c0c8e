// Confines a rule that throws to its own Place.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "actors/rules/place/place.h"

namespace umwelt {

// A turn has no effect until it has ended, so one that throws has changed only the Place's memory.
// The Place is rebuilt from its saved rows, and the activity that threw is quarantined. The
// entities get new actors, so their players' sessions resend the commands that have no result.
class Supervisor {
 public:
  // The most restarts that quarantine nothing, within Quarantine::kDuration.
  static constexpr int kMaxUnexplainedRestarts = 8;

  Supervisor(ShardLease& shard_lease, const v1::Place& place, uint64_t seed);

  // Load and Turn throw if a fault cannot be confined, and then the shard must be loaded again.
  // `rows` are as for Place::Load.
  Effects Load(Time now, const std::vector<v1::Row>& rows);
  // Calls `input` with the Place. An input that throws is not retried.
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
  // Returns the fault to report, or throws if the Place cannot be restarted.
  Fault QuarantineCause(Time now, std::string cause);

  ShardLease& shard_lease_;
  const v1::Place& definition_;
  uint64_t seed_;
  SavedRows saved_rows_;
  Quarantine quarantine_;
  int unexplained_restarts_ = 0;
  Time counting_since_;
  // A restarted Place must have the same address, because the callbacks that it inherits point into
  // it.
  std::optional<Place> place_;
};

}  // namespace umwelt
