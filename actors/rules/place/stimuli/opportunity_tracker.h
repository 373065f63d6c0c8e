// Keeps a Place's one list of opportunities, and who is using each object.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "actors/rules/place/state/containment.h"
#include "actors/rules/stimuli/opportunity_list.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt {

class OpportunityTracker {
 public:
  OpportunityTracker(const v1::Place& place, const Containment& contents)
      : place_(place), contents_(contents) {}

  const OpportunityList& list();

  // A creature uses one thing at a time, so this releases whatever it was using.
  void Grant(const OpportunityUse& use);
  // A creature keeps using its seat for as long as it sits there.
  void Release(Handle user);

  void Report(Time now, v1::InspectResponse& response);

  // How often the list has been built.
  uint64_t builds() const { return builds_; }

 private:
  void ListProviders();
  void ListUses();

  const v1::Place& place_;
  const Containment& contents_;
  std::optional<uint64_t> listed_version_;
  uint64_t builds_ = 0;
  std::vector<OpportunityUse> granted_;
  std::vector<OpportunityUse> sitting_;
  bool uses_stale_ = false;
  OpportunityList list_;
};

}  // namespace umwelt
