#include "actors/rules/core/hosting.h"

#include <charconv>

#include "actors/rules/core/random.h"
#include "actors/rules/language/text.h"

namespace umwelt {

bool IsKey(std::string_view key) {
  if (!key.starts_with(kIdMark))
    return !key.empty() && key.size() <= kMaxServiceKeyBytes && Sanitize(key) == key;
  int64_t id = 0;
  std::from_chars(key.begin() + 1, key.end(), id);
  return id > 0 && std::to_string(id) == key.substr(1);
}

std::string KindOfService(std::string_view service) {
  return std::string(kServiceKindPrefix).append(service.substr(0, service.find('/')));
}

v1::Address AddressOfService(const std::string& service) {
  v1::Address address;
  address.set_id(Raw(FixedId("#service", std::to_string(Mix(StableHash(service))))));
  address.set_service(service);
  return address;
}

uint64_t CopyNumber(std::string_view region, std::string_view key) {
  constexpr uint64_t kLastCopy = (uint64_t{1} << kCopyBits) - 1;
  return 1 + (Mix(StableHash(region), StableHash(key)) % kLastCopy);
}

Templates::Templates(const v1::World& world) {
  for (const v1::Region& region : world.regions()) {
    if (region.has_instanced()) regions_[region.key()] = {&region};
  }
  if (regions_.empty()) return;
  for (const v1::Place& place : world.places()) {
    if (InstancingOf(place) == nullptr) continue;
    regions_.at(place.region()).places.push_back(&place);
    places_[Raw(PlaceId(place.key())) >> kCopyBits] = &place;
  }
  const auto note = [&](EntityId id) {
    if (places_.contains(Raw(id) >> kCopyBits)) lookalikes_.insert(id);
  };
  for (const v1::Place& place : world.places()) note(PlaceId(place.key()));
  for (uint32_t host = 0; host < world.hosts(); ++host) note(PlaceId(HostKey(host)));
}

const v1::Instancing* Templates::InstancingOf(const v1::Place& place) const {
  const auto found = regions_.find(place.region());
  return found == regions_.end() ? nullptr : &found->second.region->instanced();
}

std::optional<Templates::Copy> Templates::FindCopy(EntityId id) const {
  const auto found = places_.find(Raw(id) >> kCopyBits);
  if (found == places_.end() || lookalikes_.contains(id)) return std::nullopt;
  return Copy{found->second, Raw(id) ^ Raw(PlaceId(found->second->key()))};
}

}  // namespace umwelt
