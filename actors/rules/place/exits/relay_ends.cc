#include "actors/rules/place/exits/relay_ends.h"

#include <algorithm>
#include <utility>

#include "actors/rules/place/exits/doors.h"
#include "actors/rules/relay/routes.h"
#include "actors/rules/scripting/reactions.h"

namespace umwelt {
namespace {

// How often a message is sent after a part that keeps moving on.
constexpr uint32_t kMaxMisses = 4;

Entity* ExitEntityToward(const Site& site, EntityId other) {
  const v1::Exit* exit = ExitToward(site.place, other);
  return exit != nullptr ? site.contents.Find(FixedId(site.place.key(), exit->direction()))
                         : nullptr;
}

// Tells a relay where this part of it is, which has it send what it shows.
void AskWhatItShows(Site& site, EntityId outlet, EntityId place, EntityId relay) {
  v1::PlaceMessage news;
  news.set_from_entity(Raw(outlet));
  news.set_to_entity(Raw(relay));
  news.mutable_part_news();
  site.Send(place, std::move(news));
}

void ConvertAll(const v1::Kind& part, v1::Relayed& relayed) {
  for (v1::Stimulus& action : *relayed.mutable_actions()) ConvertOnArrival(part, action);
  if (!relayed.has_lasting()) return;
  for (v1::Stimulus& stimulus : *relayed.mutable_lasting()->mutable_stimuli()) {
    ConvertOnArrival(part, stimulus);
  }
}

}  // namespace

void OpenExits(Site& site) {
  for (const v1::Exit& exit : site.place.exits()) {
    const EntityId id = FixedId(site.place.key(), exit.direction());
    site.dispatcher.Join(*site.contents.Find(id), std::nullopt);

    const v1::Place& beyond = site.world.place(exit.to());
    const v1::Exit* back = ExitToward(beyond, site.id);
    if (back == nullptr || &exit != ExitToward(site.place, PlaceId(exit.to()))) continue;
    if (std::ranges::none_of(RoutesOf(site.world, beyond, DoorKindOf(site.world, *back), back),
                             &Route::lasting)) {
      continue;
    }
    AskWhatItShows(site, id, PlaceId(beyond.key()), FixedId(beyond.key(), back->direction()));
  }
}

void JoinParts(std::span<Entity* const> parts) {
  for (Entity* part : parts) {
    for (const Entity* other : parts) {
      if (other != part) part->state.add_parts(Raw(other->id));
    }
  }
}

void ReceiveFromRelay(Site& site, const v1::PlaceMessage& message) {
  const bool by_exit = message.to_entity() == 0;
  Entity* outlet = by_exit ? ExitEntityToward(site, EntityId{message.from()})
                           : site.contents.Find(EntityId{message.to_entity()});
  if (outlet == nullptr && !by_exit) {
    if (message.misses() >= kMaxMisses || message.from_entity() == message.to_entity()) return;
    v1::PlaceMessage again = message;
    again.clear_to();
    again.set_misses(message.misses() + 1);
    site.effects.Add(effect::Send{std::move(again)});
    return;
  }
  if (message.has_part_news()) {
    // Its own last word may have been lost.
    if (message.part_news().away()) {
      site.scenery.SetImages(*outlet, EntityId{message.from_entity()}, {});
    }
    site.effects.Add(effect::Inform{outlet->id, message});
    return;
  }

  v1::Relayed relayed = message.relayed();
  if (!by_exit && message.from_entity() != message.to_entity()) ConvertAll(*outlet->kind, relayed);
  if (relayed.has_lasting() && outlet != nullptr) {
    const EntityId relay{message.from_entity()};
    site.scenery.SetImages(*outlet, relay, relayed.lasting());
    if (relayed.overtakable()) AskWhatItShows(site, outlet->id, EntityId{message.from()}, relay);
  }
  for (v1::Stimulus& action : *relayed.mutable_actions()) {
    if (action.action().verb() == "leave" && site.scenery.IsOutdated(action)) continue;
    if (outlet != nullptr) action.add_via(Raw(outlet->id));
    scripting::Overhear(site, action, outlet);
    site.dispatcher.Emit(std::move(action), outlet);
  }
}

void Resend(Site& site, const v1::PlaceMessage& request) {
  const auto concerned = [&](const v1::Exit& exit) {
    const ShardId beyond = site.world.ShardOf(site.world.place(exit.to()));
    return std::ranges::count(request.resend().shards(), Raw(beyond)) > 0;
  };
  for (const auto& [visit, entity] : site.contents.all()) {
    // The other parts of a relay may be anywhere.
    if (entity.exit != nullptr ? !concerned(*entity.exit) : entity.state.parts().empty()) continue;
    site.effects.Add(effect::Inform{entity.id, request});
    if (entity.exit != nullptr && !entity.exit->door().empty() && OwnsDoor(site, entity)) {
      AnnounceDoor(site, entity.exit->door());
    }
  }
}

v1::Glimpse GlimpseFrom(Site& site, EntityId other) {
  const auto panorama = site.scenery.panorama();
  Entity* exit = ExitEntityToward(site, other);
  const PerceptionState* inlet = exit != nullptr ? site.scenery.StateOf(*exit).get() : nullptr;
  v1::Glimpse glimpse;
  for (const std::string_view medium : kVisualMedia) {
    for (v1::Stimulus& stimulus :
         LastingAt(*panorama, inlet, site.world.medium(medium), site.now)) {
      // From the doorway one sees what stands there, and not into things or through them.
      const Entity* source = site.contents.Find(Handle{stimulus.source().handle()});
      const bool stands_here =
          source != nullptr ? source->holder == nullptr : stimulus.source().handle() == 0;
      if (stands_here) *glimpse.add_stimuli() = std::move(stimulus);
    }
  }
  const auto visit = [&](const v1::Stimulus& stimulus) {
    const Entity* source = site.contents.Find(Handle{stimulus.source().handle()});
    return source != nullptr ? source->visit : 0;
  };
  std::stable_sort(glimpse.mutable_stimuli()->pointer_begin(),
                   glimpse.mutable_stimuli()->pointer_end(),
                   [&](const auto* a, const auto* b) { return visit(*a) < visit(*b); });
  return glimpse;
}

}  // namespace umwelt
