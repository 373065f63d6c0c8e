#include "actors/rules/stimuli/opportunity_list.h"

#include <algorithm>

namespace umwelt {

// The Place itself can be used in several ways at once, and a thing cannot.
std::vector<Handle> OpportunityList::UsersOf(Handle provider, const v1::Opportunity& opportunity,
                                             Time now) const {
  std::vector<Handle> users;
  if (uses_ == nullptr) return users;
  for (const OpportunityUse& use : *uses_) {
    if (use.provider != provider || use.until <= now) continue;
    if (provider != Handle::kNone || use.opportunity == opportunity.key())
      users.push_back(use.user);
  }
  return users;
}

bool OpportunityList::HasRoom(Handle provider, const v1::Opportunity& opportunity, Handle user,
                              const v1::Kind& user_kind, Time now) const {
  const std::vector<Handle> users = UsersOf(provider, opportunity, now);
  if (users.empty() || std::ranges::count(users, user) > 0) return true;
  if (opportunity.users() > 0 && users.size() >= opportunity.users()) return false;
  if (opportunity.verb() != "sit") return true;
  const auto seat = std::ranges::find(*providers_, provider, &OpportunityProvider::handle);
  return seat == providers_->end() || (user_kind.bulk().actual_volume().value() <= seat->free_m3 &&
                                       user_kind.bulk().mass().value() <= seat->free_kg);
}

}  // namespace umwelt
