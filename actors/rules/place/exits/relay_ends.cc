#include "actors/rules/place/exits/relay_ends.h"

#include <algorithm>
#include <utility>

#include "actors/rules/place/exits/doors.h"
#include "actors/rules/relay/routes.h"

namespace umwelt {
namespace {

// How many times a message is forwarded after a part that keeps moving.
constexpr uint32_t kMaxMisses = 4;

Entity* ExitEntityToward(const PlaceContext& place, EntityId other) {
  const v1::Exit* exit = ExitToward(place.definition(), other);
  return exit != nullptr
             ? place.contents().Find(FixedId(place.definition().key(), exit->direction()))
             : nullptr;
}

// Tells a relay where one of its parts is, which makes it send its images there.
void RequestImages(PlaceContext& place, EntityId relay_end, EntityId far_place, EntityId relay) {
  v1::PlaceMessage news;
  news.set_from_entity(Raw(relay_end));
  news.set_to_entity(Raw(relay));
  news.mutable_part_news();
  place.Send(far_place, std::move(news));
}

void ConvertAll(const v1::Kind& part, v1::Relayed& relayed) {
  for (v1::Stimulus& action : *relayed.mutable_actions()) ConvertOnArrival(part, action);
  if (!relayed.has_lasting()) return;
  for (v1::Stimulus& stimulus : *relayed.mutable_lasting()->mutable_stimuli()) {
    ConvertOnArrival(part, stimulus);
  }
}

}  // namespace

void OpenExits(PlaceContext& place) {
  for (const v1::Exit& exit : place.definition().exits()) {
    const EntityId id = FixedId(place.definition().key(), exit.direction());
    place.dispatcher().Join(*place.contents().Find(id), std::nullopt);

    const v1::Place& beyond = place.world().place(exit.to());
    const v1::Exit* back = ExitToward(beyond, place.id());
    if (back == nullptr || &exit != ExitToward(place.definition(), PlaceId(exit.to()))) continue;
    if (std::ranges::none_of(
            RoutesOf(place.world(), beyond, DoorKindOf(place.world(), *back), back),
            &MediumRoute::lasting)) {
      continue;
    }
    RequestImages(place, id, PlaceId(beyond.key()), FixedId(beyond.key(), back->direction()));
  }
}

void JoinParts(std::span<Entity* const> parts) {
  for (Entity* part : parts) {
    for (const Entity* other : parts) {
      if (other != part) part->state.add_parts(Raw(other->id));
    }
  }
}

void ReceiveFromRelay(PlaceContext& place, const v1::PlaceMessage& message) {
  const bool by_exit = message.to_entity() == 0;
  Entity* relay_end = by_exit ? ExitEntityToward(place, EntityId{message.from()})
                              : place.contents().Find(EntityId{message.to_entity()});
  if (relay_end == nullptr && !by_exit) {
    if (message.misses() >= kMaxMisses || message.from_entity() == message.to_entity()) return;
    v1::PlaceMessage again = message;
    again.clear_to();
    again.set_misses(message.misses() + 1);
    place.AddEffect(effect::Send{std::move(again)});
    return;
  }
  if (message.has_part_news()) {
    // The departed part's own final message may have been lost.
    if (message.part_news().away()) {
      place.lasting().SetImages(*relay_end, EntityId{message.from_entity()}, {});
    }
    place.AddEffect(effect::NotifyRelay{relay_end->id, message});
    return;
  }

  v1::Relayed relayed = message.relayed();
  if (!by_exit && message.from_entity() != message.to_entity())
    ConvertAll(*relay_end->kind, relayed);
  if (relayed.has_lasting() && relay_end != nullptr) {
    const EntityId relay{message.from_entity()};
    place.lasting().SetImages(*relay_end, relay, relayed.lasting());
    if (relayed.overtakable()) RequestImages(place, relay_end->id, EntityId{message.from()}, relay);
  }
  for (v1::Stimulus& action : *relayed.mutable_actions()) {
    if (action.action().verb() == "leave" && place.lasting().IsOutdated(action)) continue;
    if (relay_end != nullptr) action.add_via(Raw(relay_end->id));
    place.hooks().OnAction(action, relay_end);
    place.dispatcher().Emit(std::move(action), relay_end);
  }
}

void Resend(PlaceContext& place, const v1::PlaceMessage& request) {
  const auto concerned = [&](const v1::Exit& exit) {
    const ShardId beyond = place.world().ShardOf(place.world().place(exit.to()));
    return std::ranges::count(request.resend().shards(), Raw(beyond)) > 0;
  };
  for (const auto& [visit, entity] : place.contents().all()) {
    // The other parts of a relay may be anywhere.
    if (entity.exit != nullptr ? !concerned(*entity.exit) : entity.state.parts().empty()) continue;
    place.AddEffect(effect::NotifyRelay{entity.id, request});
    if (entity.exit != nullptr && !entity.exit->door().empty() && OwnsDoor(place, entity)) {
      AnnounceDoor(place, entity.exit->door());
    }
  }
}

v1::Glimpse StimuliVisibleFrom(PlaceContext& place, EntityId other) {
  const auto snapshot = place.lasting().snapshot();
  Entity* exit = ExitEntityToward(place, other);
  const PerceptionState* inlet = exit != nullptr ? place.lasting().StateOf(*exit).get() : nullptr;
  v1::Glimpse glimpse;
  for (const std::string_view medium : kVisualMedia) {
    for (v1::Stimulus& stimulus :
         LastingAt(*snapshot, inlet, nullptr, place.world().medium(medium), place.now())) {
      // A look through an exit shows what is directly in the Place, but no contents or images.
      const Entity* source = place.contents().Find(Handle{stimulus.source().handle()});
      const bool stands_here =
          source != nullptr ? source->holder == nullptr : stimulus.source().handle() == 0;
      if (stands_here) *glimpse.add_stimuli() = std::move(stimulus);
    }
  }
  const auto visit = [&](const v1::Stimulus& stimulus) {
    const Entity* source = place.contents().Find(Handle{stimulus.source().handle()});
    return source != nullptr ? source->visit : 0;
  };
  std::stable_sort(glimpse.mutable_stimuli()->pointer_begin(),
                   glimpse.mutable_stimuli()->pointer_end(),
                   [&](const auto* a, const auto* b) { return visit(*a) < visit(*b); });
  return glimpse;
}

}  // namespace umwelt
