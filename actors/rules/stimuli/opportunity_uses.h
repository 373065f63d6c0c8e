// How the uses of opportunities are sorted and judged, by a Place and in the list that it shares.
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <tuple>
#include <vector>

#include "actors/rules/stimuli/opportunity_list.h"

namespace umwelt {

// Puts rival uses side by side, those that end first at the front.
struct UseOrder {
  // The Place itself can be used in several ways at once, and a thing cannot.
  static auto KeyOf(const OpportunityUse& use) {
    return std::make_tuple(use.provider,
                           use.provider == Handle::kNone ? use.opportunity : std::string_view(),
                           use.until, use.user);
  }
  bool operator()(const OpportunityUse& a, const OpportunityUse& b) const {
    return KeyOf(a) < KeyOf(b);
  }
};

// Sorts after each use of the opportunity that is over by then, and before the rest.
inline OpportunityUse LastUseOverBy(Handle provider, const v1::Opportunity& opportunity,
                                    Time time) {
  return {Handle{std::numeric_limits<uint64_t>::max()}, provider, opportunity.key(), time};
}

// Whether there is room however many use it.
inline bool IsUnlimited(const v1::Opportunity& opportunity) {
  return opportunity.users() == 0 && opportunity.verb() != "sit";
}

// `provider` is null if it is gone, or offers nothing.
bool HasRoomBeside(const std::vector<Handle>& users, const OpportunityProvider* provider,
                   const v1::Opportunity& opportunity, Handle user, const v1::Kind& user_kind);

}  // namespace umwelt
