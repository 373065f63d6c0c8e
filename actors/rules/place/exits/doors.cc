#include "actors/rules/place/exits/doors.h"

#include <algorithm>
#include <set>
#include <string>

#include "actors/rules/core/erase_if.h"
#include "actors/rules/place/context/action_stimuli.h"

namespace umwelt {
namespace {

// A request is sent again within seconds, or after a restart, so a few cover every one in doubt.
constexpr int kRememberedDoorChanges = 16;

v1::DoorState* FindDoorState(PlaceContext& place, std::string_view key) {
  auto& doors = *place.own_state().mutable_doors();
  const auto found = std::ranges::find(doors, key, &v1::DoorState::key);
  return found == doors.end() ? nullptr : &*found;
}

std::vector<Entity*> FacesOf(PlaceContext& place, std::string_view door) {
  std::vector<Entity*> faces;
  for (auto& [visit, entity] : place.contents().all()) {
    if (entity.exit == nullptr) break;  // Exits come first.
    if (entity.exit->door() == door) faces.push_back(&entity);
  }
  return faces;
}

void SetDoor(PlaceContext& place, v1::DoorState& door, v1::Closure closure, Durability durability) {
  door.set_closure(closure);
  place.writes().MarkDirty(place.id(), durability);
  for (Entity* face : FacesOf(place, door.key())) {
    face->state.set_closure(closure);
    place.lasting().Altered(*face);
  }
}

void Announce(PlaceContext& place, const v1::DoorState& door, std::string_view verb) {
  v1::PlaceMessage message;
  message.mutable_door_news()->set_door(door.key());
  message.mutable_door_news()->set_closure(door.closure());
  message.mutable_door_news()->set_verb(std::string(verb));
  message.mutable_door_news()->set_chain(place.script_queue().chain);
  std::set<EntityId> sides;
  for (const Entity* face : FacesOf(place, door.key())) sides.insert(PlaceId(face->exit->to()));
  sides.erase(place.id());
  for (const EntityId side : sides) place.SendWhenDurable(side, message);
}

void HearDoor(PlaceContext& place, std::string_view door, std::string_view verb) {
  Emit(place, {.verb = verb, .object = FacesOf(place, door).front()}, kSound, 1);
}

}  // namespace

v1::Outcome OperateClosure(std::string_view verb, bool has_key, v1::Closure& closure) {
  const bool locked = closure == v1::CLOSURE_LOCKED;
  const bool open = closure == v1::CLOSURE_OPEN;
  v1::Closure next = v1::CLOSURE_CLOSED;
  if (verb == "open") {
    if (open) return v1::OUTCOME_ALREADY_SO;
    if (locked) return v1::OUTCOME_LOCKED;
    next = v1::CLOSURE_OPEN;
  } else if (verb == "close") {
    if (!open) return v1::OUTCOME_ALREADY_SO;
  } else {
    if (locked == (verb == "lock")) return v1::OUTCOME_ALREADY_SO;
    if (!has_key) return v1::OUTCOME_NO_KEY;
    if (open) return v1::OUTCOME_IMPOSSIBLE;
    if (!locked) next = v1::CLOSURE_LOCKED;
  }
  closure = next;
  return v1::OUTCOME_OK;
}

void CreateExits(PlaceContext& place) {
  // A door that the builder has taken away is forgotten.
  EraseIf(*place.own_state().mutable_doors(), [&](const v1::DoorState& door) {
    return std::ranges::count(place.definition().exits(), door.key(), &v1::Exit::door) == 0;
  });

  for (const v1::Exit& exit : place.definition().exits()) {
    const v1::Kind& kind = DoorKindOf(place.world(), exit);
    const Vec spot = PositionOf(place.definition(), exit);
    v1::EntityState state;
    state.set_kind(kind.key());
    state.set_facing(static_cast<float>(Bearing(spot, Vec())));
    *state.mutable_motion()->mutable_to() = ToProto(spot);
    Entity& face = place.contents().Add(FixedId(place.definition().key(), exit.direction()), kind,
                                        std::move(state), nullptr);
    face.exit = &exit;
    // It is a part of the wall, and takes no room.
    face.body.MoveTo(nullptr);
    place.lasting().Moved(face);
    if (exit.door().empty()) continue;

    v1::DoorState* door = FindDoorState(place, exit.door());
    if (door == nullptr) {
      door = place.own_state().add_doors();
      door->set_key(exit.door());
      door->set_closure(kind.closure());
    }
    face.state.set_closure(door->closure());

    if (OwnsDoor(place, face)) {
      Announce(place, *door, "");
    } else {
      v1::PlaceMessage query;
      query.mutable_door_query()->set_door(exit.door());
      place.Send(PlaceId(exit.to()), std::move(query));
    }
  }
}

bool IsShut(const PlaceContext& place, const v1::Exit& exit) {
  const auto& doors = place.own_state().doors();
  const auto door = std::ranges::find(doors, exit.door(), &v1::DoorState::key);
  return door != doors.end() && door->closure() != v1::CLOSURE_OPEN;
}

bool OwnsDoor(const PlaceContext& place, const Entity& face) {
  return place.world().door(face.exit->door()).owner() == place.definition().key();
}

void SetClosure(PlaceContext& place, Entity& entity, v1::Closure closure, std::string_view verb) {
  if (entity.exit == nullptr) {
    entity.state.set_closure(closure);
    place.MarkChanged(entity, Durability::kHard);
    return;
  }
  v1::DoorState& door = *FindDoorState(place, entity.exit->door());
  SetDoor(place, door, closure, Durability::kHard);
  Announce(place, door, verb);
}

v1::PlaceMessage RequestFromOwner(const PlaceContext& place, const Entity& face,
                                  std::string_view verb, bool has_key) {
  v1::PlaceMessage message;
  message.set_to(Raw(PlaceId(place.world().door(face.exit->door()).owner())));
  message.set_hard(true);
  v1::DoorRequest& request = *message.mutable_door_request();
  request.set_door(face.exit->door());
  request.set_verb(std::string(verb));
  request.set_has_key(has_key);
  return message;
}

v1::Outcome ReceiveDoorRequest(PlaceContext& place, const v1::Asker& asker,
                               const v1::DoorRequest& request) {
  v1::DoorState* door = FindDoorState(place, request.door());
  if (door == nullptr) return v1::OUTCOME_IMPOSSIBLE;
  const bool done_before = std::ranges::any_of(door->recent(), [&](const v1::DoorChange& change) {
    return change.actor() == asker.actor() && change.command_id() == asker.command_id() &&
           change.verb() == request.verb();
  });
  v1::Closure closure = door->closure();
  const v1::Outcome outcome =
      done_before ? v1::OUTCOME_OK : OperateClosure(request.verb(), request.has_key(), closure);
  if (outcome == v1::OUTCOME_OK && !done_before) {
    v1::DoorChange& change = *door->add_recent();
    change.set_actor(asker.actor());
    change.set_command_id(asker.command_id());
    change.set_verb(request.verb());
    if (door->recent_size() > kRememberedDoorChanges) door->mutable_recent()->DeleteSubrange(0, 1);
    SetDoor(place, *door, closure, Durability::kHard);
    HearDoor(place, door->key(), request.verb());
  }
  Announce(place, *door, "");
  return outcome;
}

void AnnounceDoor(PlaceContext& place, std::string_view key) {
  if (const v1::DoorState* door = FindDoorState(place, key)) Announce(place, *door, "");
}

void ReceiveDoorNews(PlaceContext& place, const v1::DoorNews& news) {
  v1::DoorState* door = FindDoorState(place, news.door());
  if (door == nullptr || door->closure() == news.closure()) return;
  place.script_queue().chain = news.chain();
  SetDoor(place, *door, news.closure(), Durability::kSoft);
  if (!news.verb().empty()) HearDoor(place, door->key(), news.verb());
}

}  // namespace umwelt
