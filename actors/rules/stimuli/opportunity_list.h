// A Place's list of opportunities, as it is shared with the creatures there.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

using Opportunities = google::protobuf::RepeatedPtrField<v1::Opportunity>;

enum class Category { kThing, kCreature, kPlace };

// What one object offers.
struct OpportunityProvider {
  // kNone for the Place.
  Handle handle = Handle::kNone;
  Category category = Category::kPlace;
  const Opportunities* opportunities = nullptr;
  // A seat's remaining capacity.
  double free_m3 = 0;
  double free_kg = 0;
};

struct OpportunityUse {
  Handle user = Handle::kNone;
  Handle provider = Handle::kNone;
  std::string_view opportunity;
  Time until;
};

// A brain learns from this only whether something that it perceives is free. It judges what a thing
// offers by the kind that it takes the thing for.
class OpportunityList {
 public:
  bool HasRoom(Handle provider, const v1::Opportunity& opportunity, Handle user,
               const v1::Kind& user_kind, Time now) const;

 private:
  friend class OpportunityTracker;

  std::vector<Handle> UsersOf(Handle provider, const v1::Opportunity& opportunity, Time now) const;

  // Each is null while empty. They are separate because users change far more often than providers.
  std::shared_ptr<const std::vector<OpportunityProvider>> providers_;
  std::shared_ptr<const std::vector<OpportunityUse>> uses_;
};

}  // namespace umwelt
