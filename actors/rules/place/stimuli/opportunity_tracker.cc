#include "actors/rules/place/stimuli/opportunity_tracker.h"

#include <algorithm>
#include <array>
#include <utility>

namespace umwelt {
namespace {

Advert AdvertOf(const Entity& entity) {
  const v1::Bulk& bulk = entity.kind->bulk();
  const bulk::Load& load = entity.body.load();
  const bulk::Size borne{.mass = load.mass(), .volume = load.volume()};
  return {.provider = entity.handle,
          .category = entity.kind->creature() ? Category::kCreature : Category::kThing,
          .opportunities = &entity.kind->offers(),
          .free_m3 = bulk.capacity().value() - borne.m3(),
          .free_kg = bulk.max_weight().value() - borne.kg()};
}

}  // namespace

const Offers& Advertiser::offers() {
  if (std::exchange(listed_version_, contents_.version()) != contents_.version()) ListAdverts();
  if (std::exchange(tenures_stale_, false)) ListTenures();
  return offers_;
}

void Advertiser::Grant(const Tenure& tenure) {
  Release(tenure.user);
  granted_.push_back(tenure);
  tenures_stale_ = true;
}

void Advertiser::Release(Handle user) {
  tenures_stale_ |=
      std::erase_if(granted_, [&](const Tenure& each) { return each.user == user; }) > 0;
}

void Advertiser::ListAdverts() {
  ++builds_;
  std::vector<Advert> adverts = {{.opportunities = &place_.offers()}};
  sitting_.clear();
  for (const auto& [visit, entity] : contents_.all()) {
    if (!entity.kind->offers().empty()) adverts.push_back(AdvertOf(entity));
    if (entity.seat != nullptr)
      sitting_.push_back({entity.handle, entity.seat->handle, {}, Time::max()});
  }
  offers_.adverts_ = std::make_shared<const std::vector<Advert>>(std::move(adverts));
  tenures_stale_ = true;
}

void Advertiser::ListTenures() {
  std::erase_if(granted_, [&](const Tenure& tenure) {
    const Entity* user = contents_.Find(tenure.user);
    return user == nullptr || (user->seat != nullptr && user->seat->handle == tenure.provider);
  });
  std::vector<Tenure> tenures = sitting_;
  tenures.insert(tenures.end(), granted_.begin(), granted_.end());
  offers_.tenures_ = std::make_shared<const std::vector<Tenure>>(std::move(tenures));
}

void Advertiser::Report(Time now, v1::InspectResponse& response) {
  constexpr std::array<const char*, 3> kCategories = {"thing", "creature", "place"};
  for (const Advert& advert : *offers().adverts_) {
    const Entity* object = contents_.Find(advert.provider);
    for (const v1::Opportunity& opportunity : *advert.opportunities) {
      v1::OpportunityReport& report = *response.add_opportunities();
      report.set_key(opportunity.key());
      report.set_category(kCategories[static_cast<size_t>(advert.category)]);
      if (object != nullptr) report.set_object(Raw(object->id));
      if (object != nullptr) *report.mutable_position() = ToProto(object->motion().At(now));
      for (const Handle user : offers_.UsersOf(advert.provider, opportunity, now))
        report.add_users(Raw(contents_.Find(user)->id));
    }
  }
}

}  // namespace umwelt
