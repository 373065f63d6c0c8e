#include "actors/rules/core/world.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/core/find.h"

namespace umwelt {
namespace {

template <typename Index, typename Key>
typename Index::mapped_type Lookup(const Index& index, const Key& key) {
  const auto found = index.find(key);
  return found == index.end() ? nullptr : found->second;
}

template <typename Entry>
const Entry& Required(const Entry* entry, std::string_view type, std::string_view key) {
  if (entry == nullptr)
    throw std::out_of_range(fmt::format("the world has no {} \"{}\"", type, key));
  return *entry;
}

void ListParts(const v1::Place& place, const v1::Placement& placement,
               std::map<std::string, std::vector<EntityId>>& channels) {
  if (!placement.channel().empty()) {
    channels[placement.channel()].push_back(FixedId(place.key(), placement.id()));
  }
  for (const v1::Placement& inner : placement.contents()) ListParts(place, inner, channels);
}

v1::Place HostPlace(uint32_t number) {
  v1::Place place;
  place.set_key(HostKey(number));
  place.set_region(place.key());
  place.set_dark(true);
  v1::Point& extent = *place.mutable_extent();
  extent.set_x(1);
  extent.set_y(1);
  extent.set_z(1);
  v1::Bulk& bulk = *place.mutable_bulk();
  bulk.set_role(v1::Bulk::ROLE_PLACE);
  for (v1::Measure* limit :
       {bulk.mutable_capacity(), bulk.mutable_max_weight(), bulk.mutable_max_depth()})
    limit->set_value(std::numeric_limits<double>::infinity());
  return place;
}

}  // namespace

World::World(v1::World content, std::map<std::string, ShardId> shards,
             Rulebook (*load_rulebook)(const v1::World&))
    : content_(std::move(content)), shards_(std::move(shards)), rulebook_(load_rulebook(content_)) {
  for (const auto& kind : content_.kinds()) kinds_[kind.key()] = &kind;
  for (const auto& medium : content_.media()) media_[medium.key()] = &medium;
  for (const auto& influence : content_.influences()) influences_[influence.key()] = &influence;
  for (const auto& door : content_.doors()) doors_[door.key()] = &door;
  for (const auto& kind : content_.kinds()) {
    for (const v1::Gain& lens : kind.lens()) {
      const v1::Medium* from = &medium(lens.medium());
      if (lens.as() != lens.medium() && std::ranges::count(lens_media_, from) == 0)
        lens_media_.push_back(from);
    }
  }
  const auto note_sensed = [&](const v1::Medium& sensed) {
    if (!sensed.contact() && std::ranges::count(sensed_media_, &sensed) == 0)
      sensed_media_.push_back(&sensed);
  };
  for (const auto& kind : content_.kinds()) {
    for (const v1::Sense& sense : kind.senses()) note_sensed(medium(sense.medium()));
  }
  for (const v1::Medium* converted : lens_media_) note_sensed(*converted);
  for (uint32_t number = 0; number < content_.hosts(); ++number)
    host_places_.push_back(HostPlace(number));
  for (const v1::Place& host : host_places_) places_[PlaceId(host.key())] = &host;
  for (const auto& each : content_.landscapes())
    landscapes_.try_emplace(each.key(), content_, each);
  for (const auto& minima : content_.actions()) minima_[minima.verb()] = &minima;
  for (const auto& place : content_.places()) {
    places_[PlaceId(place.key())] = &place;
    for (const auto& placement : place.population()) ListParts(place, placement, channels_);
  }
}

const Verb* World::FindVerb(std::string_view name) const { return umwelt::FindVerb(verbs(), name); }

const v1::Kind* World::FindKind(std::string_view key) const { return Lookup(kinds_, key); }
const v1::Medium* World::FindMedium(std::string_view key) const { return Lookup(media_, key); }
const v1::Door* World::FindDoor(std::string_view key) const { return Lookup(doors_, key); }

const v1::Place* World::FindPlace(EntityId id) const {
  if (const v1::Place* place = Lookup(places_, id)) return place;
  const std::optional<Templates::Copy> copy = templates_.FindCopy(id);
  return copy ? copy->place : nullptr;
}

ShardId World::ShardOf(EntityId place) const {
  if (const v1::Place* fixed = Lookup(places_, place)) return ShardOf(*fixed);
  const std::optional<Templates::Copy> copy = templates_.FindCopy(place);
  return copy ? shards_.at(HostKey(copy->number)) : ShardId::kNone;
}

const ChannelSpec* World::FindChannel(std::string_view name) const {
  const auto found = std::ranges::find(channels(), name, &ChannelSpec::name);
  return found == channels().end() ? nullptr : &*found;
}

const v1::Influence* World::FindInfluence(std::string_view key) const {
  return Lookup(influences_, key);
}

const v1::ActionMinima* World::FindMinima(std::string_view verb) const {
  return Lookup(minima_, verb);
}

const v1::Kind& World::kind(std::string_view key) const {
  return Required(FindKind(key), "kind", key);
}

const v1::Medium& World::medium(std::string_view key) const {
  return Required(FindMedium(key), "medium", key);
}

const v1::Influence& World::influence(std::string_view key) const {
  return Required(FindInfluence(key), "influence", key);
}

const v1::Door& World::door(std::string_view key) const {
  return Required(FindDoor(key), "door", key);
}

const v1::Place& World::place(std::string_view key) const {
  return Required(FindPlace(PlaceId(key)), "Place", key);
}

const v1::Playable* World::FindPlayable(std::string_view kind) const {
  return FindBy(content_.playable(), kind, &v1::Playable::kind);
}

const v1::Kind& DoorKindOf(const World& world, const v1::Exit& exit) {
  return exit.door().empty() ? v1::Kind::default_instance()
                             : world.kind(world.door(exit.door()).kind());
}

const std::string& LabelOf(const v1::Kind& kind, const v1::EntityState& state) {
  return !state.name().empty() ? state.name() : !kind.name().empty() ? kind.name() : kind.key();
}

bool IsA(const v1::Kind& kind, std::string_view key) {
  return kind.key() == key || std::ranges::find(kind.lineage(), key) != kind.lineage().end();
}

}  // namespace umwelt
