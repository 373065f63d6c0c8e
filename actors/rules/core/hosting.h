// Where services and instances run: in a few hidden shards, which their keys choose between.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

// For a world that has any use for them. Stored rows depend on it.
inline constexpr uint32_t kHostShards = 8;

// The key of a host's region, and of the one Place in it, which holds its services. No builder's
// key has that character.
inline std::string HostKey(uint64_t number) { return '#' + std::to_string(number % kHostShards); }
inline bool IsHostKey(std::string_view key) { return key.starts_with('#'); }

// A service is an entity of the kind "service/TYPE", and is called "TYPE/KEY".
inline constexpr std::string_view kServiceKindPrefix = "service/";
inline constexpr size_t kMaxServiceKeyBytes = 128;
// Begins the key of a service or of an instance that is an id. The id's digits follow.
inline constexpr char kIdMark = '#';
// A line of text of up to kMaxServiceKeyBytes, or an id.
bool IsKey(std::string_view key);
std::string KindOfService(std::string_view service);
v1::Address AddressOfService(const std::string& service);
inline EntityId HostPlaceOf(const v1::Address& service) { return PlaceId(HostKey(service.id())); }

// A Place of an instance has its template's id, with the number of the copy mixed into these low
// bits. So any node can tell from an id alone what the Place is, and which shard runs it.
inline constexpr int kCopyBits = 38;
// Never zero.
uint64_t CopyNumber(std::string_view region, std::string_view key);
inline EntityId IdInCopy(EntityId place, uint64_t copy) { return EntityId{Raw(place) ^ copy}; }

class Templates {
 public:
  struct Copy {
    const v1::Place* place;
    uint64_t number;
  };

  // `world` must outlive it.
  explicit Templates(const v1::World& world);

  // Null unless the Place runs only in copies of its region.
  const v1::Instancing* InstancingOf(const v1::Place& place) const;
  const v1::Region& RegionOf(const v1::Place& place) const {
    return *regions_.at(place.region()).region;
  }
  const std::vector<const v1::Place*>& PlacesOf(const v1::Region& region) const {
    return regions_.at(region.key()).places;
  }
  // Nothing for any id but that of a Place in a copy, whether or not the copy is open.
  std::optional<Copy> FindCopy(EntityId id) const;

 private:
  struct Template {
    const v1::Region* region;
    std::vector<const v1::Place*> places;
  };

  std::map<std::string_view, Template> regions_;
  // By the high bits of their ids.
  std::map<uint64_t, const v1::Place*> places_;
  // The Places that are no copies, but have such bits too.
  std::set<EntityId> lookalikes_;
};

}  // namespace umwelt
