#include "actors/rules/stimuli/opportunity_list.h"

#include <algorithm>

namespace umwelt {

// The Place itself can be used in several ways at once, and a thing cannot.
std::vector<Handle> Offers::UsersOf(Handle provider, const v1::Opportunity& opportunity,
                                    Time now) const {
  std::vector<Handle> users;
  if (tenures_ == nullptr) return users;
  for (const Tenure& tenure : *tenures_) {
    if (tenure.provider != provider || tenure.until <= now) continue;
    if (provider != Handle::kNone || tenure.opportunity == opportunity.key())
      users.push_back(tenure.user);
  }
  return users;
}

bool Offers::HasRoom(Handle provider, const v1::Opportunity& opportunity, Handle user,
                     const v1::Kind& user_kind, Time now) const {
  const std::vector<Handle> users = UsersOf(provider, opportunity, now);
  if (users.empty() || std::ranges::count(users, user) > 0) return true;
  if (opportunity.users() > 0 && users.size() >= opportunity.users()) return false;
  if (opportunity.verb() != "sit") return true;
  const auto seat = std::ranges::find(*adverts_, provider, &Advert::provider);
  return seat == adverts_->end() || (user_kind.bulk().actual_volume().value() <= seat->free_m3 &&
                                     user_kind.bulk().mass().value() <= seat->free_kg);
}

}  // namespace umwelt
