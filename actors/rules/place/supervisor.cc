#include "actors/rules/place/supervisor.h"

#include <stdexcept>
#include <utility>
#include <variant>

#include "actors/rules/core/overloaded.h"

namespace umwelt {
namespace {

Fault FaultOf(const Activity& cause) {
  return std::visit(
      Overloaded{[](const activity::Command& command) {
                   return Fault{.entity = command.actor, .consequence = "its command failed"};
                 },
                 [](const activity::Timer& timer) {
                   return Fault{.entity = timer.owner,
                                .consequence = "one of its timers is stopped"};
                 },
                 [](const activity::Tree& tree) {
                   return Fault{.entity = tree.root, .consequence = kSetAside};
                 },
                 [](const activity::Population&) {
                   return Fault{.consequence = "no placements are made"};
                 },
                 [](const auto&) { return Fault{.consequence = "the turn was undone"}; }},
      cause);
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
  std::vector<Fault> faults = {QuarantineCause(now, std::move(cause))};
  const Place::Unfinished unfinished = place_->TakeUnfinished();
  const std::vector<v1::Row> rows = saved_rows_.Rows();
  for (;;) {
    // A new seed gives new handles, so that late messages from the old actors are ignored.
    seed_ = Mix(seed_, 1);
    place_.emplace(shard_lease_, definition_, seed_, saved_rows_, quarantine_);
    try {
      place_->Begin(now);
      place_->Resume(rows, unfinished);
      Effects effects = place_->End();
      effects.faults.insert(effects.faults.begin(), faults.begin(), faults.end());
      return effects;
    } catch (const std::exception& error) {
      faults.push_back(QuarantineCause(now, error.what()));
    }
  }
}

Fault Supervisor::QuarantineCause(Time now, std::string cause) {
  const Activity& failed = place_->current_activity();
  if (!quarantine_.Add(failed, now)) {
    if (now - counting_since_ >= Quarantine::kDuration) {
      counting_since_ = now;
      unexplained_restarts_ = 0;
    }
    ++unexplained_restarts_;
  }
  if (std::holds_alternative<activity::Unrepeatable>(failed) || shard_lease_.out_of_ids() ||
      unexplained_restarts_ > kMaxUnexplainedRestarts) {
    throw std::runtime_error(cause);
  }
  Fault fault = FaultOf(failed);
  fault.place = definition_.key();
  fault.cause = std::move(cause);
  return fault;
}

}  // namespace umwelt
