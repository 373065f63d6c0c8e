#include "actors/rules/place/stimuli/opportunity_tracker.h"

#include <array>
#include <utility>

namespace umwelt {
namespace {

OpportunityProvider ProviderOf(const Entity& entity) {
  const v1::Bulk& bulk = entity.kind->bulk();
  const bulk::Load& load = entity.body.load();
  const bulk::Size loaded{.mass = load.mass(), .volume = load.volume()};
  return {.handle = entity.handle,
          .category = entity.kind->creature() ? Category::kCreature : Category::kThing,
          .opportunities = &entity.kind->offers(),
          .free_m3 = bulk.capacity().value() - loaded.m3(),
          .free_kg = bulk.max_weight().value() - loaded.kg()};
}

}  // namespace

const OpportunityList& OpportunityTracker::list() {
  if (std::exchange(listed_version_, contents_.version()) != contents_.version()) ListProviders();
  if (std::exchange(uses_stale_, false)) ListUses();
  return list_;
}

void OpportunityTracker::Grant(const OpportunityUse& use) {
  Release(use.user);
  granted_.push_back(use);
  uses_stale_ = true;
}

void OpportunityTracker::Release(Handle user) {
  uses_stale_ |=
      std::erase_if(granted_, [&](const OpportunityUse& each) { return each.user == user; }) > 0;
}

void OpportunityTracker::ListProviders() {
  ++builds_;
  std::vector<OpportunityProvider> providers = {{.opportunities = &place_.offers()}};
  sitting_.clear();
  for (const auto& [visit, entity] : contents_.all()) {
    if (!entity.kind->offers().empty()) providers.push_back(ProviderOf(entity));
    if (entity.seat != nullptr)
      sitting_.push_back({entity.handle, entity.seat->handle, {}, Time::max()});
  }
  list_.providers_ = std::make_shared<const std::vector<OpportunityProvider>>(std::move(providers));
  uses_stale_ = true;
}

void OpportunityTracker::ListUses() {
  std::erase_if(granted_, [&](const OpportunityUse& use) {
    const Entity* user = contents_.Find(use.user);
    return user == nullptr || (user->seat != nullptr && user->seat->handle == use.provider);
  });
  std::vector<OpportunityUse> uses = sitting_;
  uses.insert(uses.end(), granted_.begin(), granted_.end());
  list_.uses_ = std::make_shared<const std::vector<OpportunityUse>>(std::move(uses));
}

void OpportunityTracker::Report(Time now, v1::InspectResponse& response) {
  constexpr std::array<const char*, 3> kCategories = {"thing", "creature", "place"};
  for (const OpportunityProvider& provider : *list().providers_) {
    const Entity* object = contents_.Find(provider.handle);
    for (const v1::Opportunity& opportunity : *provider.opportunities) {
      v1::OpportunityReport& report = *response.add_opportunities();
      report.set_key(opportunity.key());
      report.set_category(kCategories[static_cast<size_t>(provider.category)]);
      if (object != nullptr) report.set_object(Raw(object->id));
      if (object != nullptr) *report.mutable_position() = ToProto(object->motion().At(now));
      for (const Handle user : list_.UsersOf(provider.handle, opportunity, now))
        report.add_users(Raw(contents_.Find(user)->id));
    }
  }
}

}  // namespace umwelt
