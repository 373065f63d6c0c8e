#include "actors/rules/place/supervisor.h"

#include <stdexcept>
#include <utility>
#include <variant>

#include "actors/rules/core/overloaded.h"

namespace umwelt {
namespace {

Fault FaultOf(const Suspect& suspect) {
  return std::visit(
      Overloaded{
          [](const suspect::Command& command) {
            return Fault{.entity = command.actor, .consequence = "its command failed"};
          },
          [](const suspect::Timer& timer) {
            return Fault{.entity = timer.owner, .consequence = "one of its timers is stopped"};
          },
          [](const suspect::Tree& tree) {
            return Fault{.entity = tree.root, .consequence = kSetAside};
          },
          [](const suspect::Population&) { return Fault{.consequence = "no placements are made"}; },
          [](const auto&) { return Fault{.consequence = "the turn was undone"}; }},
      suspect);
}

}  // namespace

Supervisor::Supervisor(ShardLease& shard_lease, const v1::Place& place, uint64_t seed)
    : shard_lease_(shard_lease),
      definition_(place),
      seed_(seed),
      place_(std::in_place, shard_lease, place, seed, saved_rows_, quarantine_) {}

Effects Supervisor::Load(Time now, const std::vector<v1::Row>& rows) {
  for (const v1::Row& row : rows) saved_rows_.Put(row);
  return Turn(now, [&](Place& place) { place.Load(rows); });
}

Effects Supervisor::Restart(Time now, std::string cause) {
  std::vector<Fault> faults = {Confine(now, std::move(cause))};
  const Place::Unfinished unfinished = place_->TakeUnfinished();
  const std::vector<v1::Row> rows = saved_rows_.Rows();
  for (;;) {
    // With other handles, so that what the old actors have still to say is ignored.
    seed_ = Mix(seed_, 1);
    place_.emplace(shard_lease_, definition_, seed_, saved_rows_, quarantine_);
    try {
      place_->Begin(now);
      place_->Resume(rows, unfinished);
      Effects effects = place_->End();
      effects.faults.insert(effects.faults.begin(), faults.begin(), faults.end());
      return effects;
    } catch (const std::exception& error) {
      faults.push_back(Confine(now, error.what()));
    }
  }
}

Fault Supervisor::Confine(Time now, std::string cause) {
  const Suspect& suspect = place_->suspect();
  if (!quarantine_.Add(suspect, now)) {
    if (now - blind_since_ >= Quarantine::kDuration) {
      blind_since_ = now;
      blind_restarts_ = 0;
    }
    ++blind_restarts_;
  }
  if (std::holds_alternative<suspect::Unrepeatable>(suspect) || shard_lease_.out_of_ids() ||
      blind_restarts_ > kMaxBlindRestarts) {
    throw std::runtime_error(cause);
  }
  Fault fault = FaultOf(suspect);
  fault.place = definition_.key();
  fault.cause = std::move(cause);
  return fault;
}

}  // namespace umwelt
