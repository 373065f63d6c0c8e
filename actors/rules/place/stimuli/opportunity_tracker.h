// Keeps a Place's one list of opportunities, and who is using each object.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "actors/rules/place/state/containment.h"
#include "actors/rules/stimuli/opportunity_list.h"
#include "actors/rules/stimuli/opportunity_uses.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt {

class OpportunityTracker {
 public:
  // How far behind the list of a Place with many entities may be.
  static constexpr Millis kLargeListInterval{200};

  OpportunityTracker(const v1::Place& place, const Containment& contents, const Time& now)
      : place_(place), contents_(contents), now_(now) {}

  const OpportunityList& list();
  // As the list would answer if it were never behind.
  bool HasRoom(Handle provider, const v1::Opportunity& opportunity, const Entity& user) const;

  // A creature uses one thing at a time, so this releases whatever it was using.
  void Grant(const OpportunityUse& use);
  // A creature keeps using its seat for as long as it sits there.
  void Release(Handle user);
  void OnSeatChanged(const Entity& creature);
  void OnLeaving(const Entity& entity);

  void Report(Time now, v1::InspectResponse& response) const;

  // How often the list has been built.
  uint64_t builds() const { return builds_; }

 private:
  using UsesByUser = std::unordered_map<Handle, OpportunityUse>;

  void Begin(UsesByUser& index, const OpportunityUse& use);
  void End(UsesByUser& index, Handle user);
  std::vector<Handle> UsersOf(Handle provider, const v1::Opportunity& opportunity, Time now) const;
  // The Place, and then the entities in order of arrival.
  std::vector<OpportunityProvider> Providers() const;

  const v1::Place& place_;
  const Containment& contents_;
  const Time& now_;
  UsesByUser granted_;
  UsesByUser sitting_;
  // Both of those, by provider.
  std::set<OpportunityUse, UseOrder> uses_;

  OpportunityList list_;
  std::optional<uint64_t> listed_version_;
  bool uses_stale_ = false;
  Time next_listing_;
  uint64_t builds_ = 0;
};

}  // namespace umwelt
