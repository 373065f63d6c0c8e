#include "actors/rules/stimuli/opportunity_list.h"

#include <algorithm>
#include <iterator>

#include "actors/rules/stimuli/opportunity_uses.h"

namespace umwelt {

bool HasRoomBeside(const std::vector<Handle>& users, const OpportunityProvider* provider,
                   const v1::Opportunity& opportunity, Handle user, const v1::Kind& user_kind) {
  if (users.empty() || std::ranges::count(users, user) > 0) return true;
  if (opportunity.users() > 0 && users.size() >= opportunity.users()) return false;
  if (opportunity.verb() != "sit" || provider == nullptr) return true;
  return user_kind.bulk().actual_volume().value() <= provider->free_m3 &&
         user_kind.bulk().mass().value() <= provider->free_kg;
}

// The uses are in UseOrder.
std::vector<Handle> OpportunityList::UsersOf(Handle provider, const v1::Opportunity& opportunity,
                                             Time now) const {
  const auto after = [&](Time time) {
    return std::ranges::upper_bound(*uses_, LastUseOverBy(provider, opportunity, time), UseOrder());
  };
  std::vector<Handle> users;
  std::ranges::transform(after(now), after(Time::max()), std::back_inserter(users),
                         &OpportunityUse::user);
  return users;
}

// The providers are in order of handle.
bool OpportunityList::HasRoom(Handle provider, const v1::Opportunity& opportunity, Handle user,
                              const v1::Kind& user_kind, Time now) const {
  if (uses_ == nullptr || IsUnlimited(opportunity)) return true;
  const auto found =
      std::ranges::equal_range(*providers_, provider, {}, &OpportunityProvider::handle);
  return HasRoomBeside(UsersOf(provider, opportunity, now),
                       found.empty() ? nullptr : &found.front(), opportunity, user, user_kind);
}

}  // namespace umwelt
