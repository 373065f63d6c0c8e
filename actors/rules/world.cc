#include "actors/rules/world.h"

#include <algorithm>
#include <utility>

namespace umwelt {
namespace {

template <typename Index, typename Key>
typename Index::mapped_type Lookup(const Index& index, const Key& key) {
  const auto found = index.find(key);
  return found == index.end() ? nullptr : found->second;
}

}  // namespace

World::World(v1::World content, std::map<std::string, ShardId> shards)
    : content_(std::move(content)), shards_(std::move(shards)) {
  for (const auto& kind : content_.kinds()) kinds_[kind.key()] = &kind;
  for (const auto& medium : content_.media()) media_[medium.key()] = &medium;
  for (const auto& influence : content_.influences()) influences_[influence.key()] = &influence;
  for (const auto& door : content_.doors()) doors_[door.key()] = &door;
  for (const auto& place : content_.places()) places_[PlaceId(place.key())] = &place;
}

const v1::Kind* World::FindKind(std::string_view key) const { return Lookup(kinds_, key); }
const v1::Medium* World::FindMedium(std::string_view key) const { return Lookup(media_, key); }
const v1::Door* World::FindDoor(std::string_view key) const { return Lookup(doors_, key); }
const v1::Place* World::FindPlace(EntityId id) const { return Lookup(places_, id); }

const v1::Playable* World::FindPlayable(std::string_view kind) const {
  for (const v1::Playable& playable : content_.playable()) {
    if (playable.kind() == kind) return &playable;
  }
  return nullptr;
}

bool IsA(const v1::Kind& kind, std::string_view key) {
  return kind.key() == key || std::ranges::find(kind.lineage(), key) != kind.lineage().end();
}

}  // namespace umwelt
