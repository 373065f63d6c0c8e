#include "actors/rules/place/stimuli/opportunity_tracker.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <memory>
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
  // Up to this many, a list costs so little that it is always current.
  constexpr size_t kFewEntities = 200;
  if (now_ < next_listing_) return list_;
  if (contents_.all().size() + contents_.ghosts().size() > kFewEntities)
    next_listing_ = now_ + kLargeListInterval;
  if (std::exchange(listed_version_, contents_.version()) != contents_.version()) {
    ++builds_;
    std::vector<OpportunityProvider> providers = Providers();
    std::ranges::sort(providers, {}, &OpportunityProvider::handle);
    list_.providers_ =
        std::make_shared<const std::vector<OpportunityProvider>>(std::move(providers));
  }
  if (std::exchange(uses_stale_, false))
    list_.uses_ = std::make_shared<const std::vector<OpportunityUse>>(uses_.begin(), uses_.end());
  return list_;
}

bool OpportunityTracker::HasRoom(Handle provider, const v1::Opportunity& opportunity,
                                 const Entity& user) const {
  if (IsUnlimited(opportunity)) return true;
  const Entity* object = contents_.FindEvenGhost(provider);
  const OpportunityProvider found = object != nullptr ? ProviderOf(*object) : OpportunityProvider();
  const bool offers =
      object != nullptr ? !object->kind->offers().empty() : provider == Handle::kNone;
  return HasRoomBeside(UsersOf(provider, opportunity, now_), offers ? &found : nullptr, opportunity,
                       user.handle, *user.kind);
}

void OpportunityTracker::Grant(const OpportunityUse& use) {
  Release(use.user);
  const auto seated = sitting_.find(use.user);
  if (seated == sitting_.end() || seated->second.provider != use.provider) Begin(granted_, use);
}

void OpportunityTracker::Release(Handle user) { End(granted_, user); }

void OpportunityTracker::OnSeatChanged(const Entity& creature) {
  End(sitting_, creature.handle);
  if (creature.seat != nullptr)
    Begin(sitting_, {creature.handle, creature.seat->handle, {}, Time::max()});
}

void OpportunityTracker::OnLeaving(const Entity& entity) {
  End(granted_, entity.handle);
  End(sitting_, entity.handle);
}

void OpportunityTracker::Begin(UsesByUser& index, const OpportunityUse& use) {
  index.emplace(use.user, use);
  uses_.insert(use);
  uses_stale_ = true;
}

void OpportunityTracker::End(UsesByUser& index, Handle user) {
  if (const auto use = index.extract(user)) {
    uses_.erase(use.mapped());
    uses_stale_ = true;
  }
}

std::vector<Handle> OpportunityTracker::UsersOf(Handle provider, const v1::Opportunity& opportunity,
                                                Time now) const {
  std::vector<Handle> users;
  std::ranges::transform(uses_.upper_bound(LastUseOverBy(provider, opportunity, now)),
                         uses_.upper_bound(LastUseOverBy(provider, opportunity, Time::max())),
                         std::back_inserter(users), &OpportunityUse::user);
  return users;
}

std::vector<OpportunityProvider> OpportunityTracker::Providers() const {
  std::vector<OpportunityProvider> providers = {{.opportunities = &place_.offers()}};
  for (const auto* entities : {&contents_.all(), &contents_.ghosts()}) {
    for (const auto& [visit, entity] : *entities) {
      if (!entity.kind->offers().empty()) providers.push_back(ProviderOf(entity));
    }
  }
  return providers;
}

void OpportunityTracker::Report(Time now, v1::InspectResponse& response) const {
  constexpr std::array<const char*, 3> kCategories = {"thing", "creature", "place"};
  for (const OpportunityProvider& provider : Providers()) {
    if (contents_.FindGhost(provider.handle) != nullptr) continue;
    const Entity* object = contents_.Find(provider.handle);
    for (const v1::Opportunity& opportunity : *provider.opportunities) {
      v1::OpportunityReport& report = *response.add_opportunities();
      report.set_key(opportunity.key());
      report.set_category(kCategories[static_cast<size_t>(provider.category)]);
      if (object != nullptr) report.set_object(Raw(object->id));
      if (object != nullptr) *report.mutable_position() = ToProto(object->motion().At(now));
      for (const Handle user : UsersOf(provider.handle, opportunity, now))
        report.add_users(Raw(contents_.Find(user)->id));
    }
  }
}

}  // namespace umwelt
