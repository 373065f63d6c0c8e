#include "actors/rules/place/exits/doors.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "actors/rules/core/erase_if.h"
#include "actors/rules/place/context/action_stimuli.h"

namespace umwelt {
namespace {

// For detecting duplicates. A request is retried within seconds, or after a restart, so a few
// suffice.
constexpr int kRememberedDoorChanges = 16;

const v1::DoorState* FindDoorState(const PlaceContext& place, std::string_view key) {
  const auto& doors = place.own_state().doors();
  const auto found = std::ranges::find(doors, key, &v1::DoorState::key);
  return found == doors.end() ? nullptr : &*found;
}

std::vector<Entity*> ExitsWithDoor(PlaceContext& place, std::string_view door) {
  std::vector<Entity*> exits;
  for (Entity& entity : place.entities()) {
    if (entity.exit == nullptr) break;  // Exits come first.
    if (entity.exit->door() == door) exits.push_back(&entity);
  }
  return exits;
}

v1::DoorState& SetDoor(PlaceContext& place, std::string_view key, v1::Closure closure,
                       Durability durability) {
  v1::DoorState& door =
      *std::ranges::find(*place.EditOwnState(durability).mutable_doors(), key, &v1::DoorState::key);
  door.set_closure(closure);
  for (Entity* side : ExitsWithDoor(place, key)) {
    side->state.set_closure(closure);
    place.MarkChanged(*side, durability);
  }
  return door;
}

void Announce(PlaceContext& place, const v1::DoorState& door, std::string_view verb) {
  v1::PlaceMessage message;
  message.mutable_door_news()->set_door(door.key());
  message.mutable_door_news()->set_closure(door.closure());
  message.mutable_door_news()->set_verb(std::string(verb));
  message.mutable_door_news()->set_chain(place.script_queue().chain);
  std::set<EntityId> others;
  for (const Entity* side : ExitsWithDoor(place, door.key()))
    others.insert(PlaceId(side->exit->to()));
  others.erase(place.id());
  for (const EntityId other : others) place.SendWhenDurable(other, message);
}

void EmitDoorSound(PlaceContext& place, std::string_view door, std::string_view verb) {
  Emit(place, {.verb = verb, .object = ExitsWithDoor(place, door).front()}, kSound, 1);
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
  auto& doors = *place.EditOwnState(Durability::kInMemory).mutable_doors();
  EraseIf(doors, [&](const v1::DoorState& door) {
    return std::ranges::count(place.definition().exits(), door.key(), &v1::Exit::door) == 0;
  });

  for (const v1::Exit& exit : place.definition().exits()) {
    Entity& side = place.CreateExit(exit);
    if (exit.door().empty()) continue;
    if (FindDoorState(place, exit.door()) == nullptr) {
      v1::DoorState& added = *doors.Add();
      added.set_key(exit.door());
      added.set_closure(side.kind->closure());
    }
    const v1::DoorState* door = FindDoorState(place, exit.door());
    side.state.set_closure(door->closure());
    place.MarkChanged(side, Durability::kInMemory);

    if (OwnsDoor(place, side)) {
      Announce(place, *door, "");
    } else {
      v1::PlaceMessage query;
      query.mutable_door_query()->set_door(exit.door());
      place.Send(PlaceId(exit.to()), std::move(query));
    }
  }
}

bool IsShut(const PlaceContext& place, const v1::Exit& exit) {
  const v1::DoorState* door = FindDoorState(place, exit.door());
  return door != nullptr && door->closure() != v1::CLOSURE_OPEN;
}

const Entity& EntityOfExit(const PlaceContext& place, const v1::Exit& exit) {
  return *place.contents().Find(FixedId(place.definition().key(), exit.direction()));
}

bool OwnsDoor(const PlaceContext& place, const Entity& side) {
  return place.world().door(side.exit->door()).owner() == place.definition().key();
}

void SetClosure(PlaceContext& place, Entity& entity, v1::Closure closure, std::string_view verb) {
  if (entity.exit == nullptr) {
    entity.state.set_closure(closure);
    place.MarkChanged(entity, Durability::kHard);
    return;
  }
  Announce(place, SetDoor(place, entity.exit->door(), closure, Durability::kHard), verb);
}

v1::PlaceMessage RequestFromOwner(const PlaceContext& place, const Entity& side,
                                  std::string_view verb, bool has_key) {
  v1::PlaceMessage message;
  message.set_to(Raw(PlaceId(place.world().door(side.exit->door()).owner())));
  message.set_hard(true);
  v1::DoorRequest& request = *message.mutable_door_request();
  request.set_door(side.exit->door());
  request.set_verb(std::string(verb));
  request.set_has_key(has_key);
  request.set_epoch(place.shard_lease().fence.epoch);
  return message;
}

v1::Outcome ReceiveDoorRequest(PlaceContext& place, const v1::Asker& asker,
                               const v1::DoorRequest& request) {
  const v1::DoorState* door = FindDoorState(place, request.door());
  if (door == nullptr) return v1::OUTCOME_IMPOSSIBLE;
  // A copy of a request may come after its answer, or even after the same player's later requests.
  // But in a later epoch a lower id is new, since ids may go back in a crash.
  for (const v1::DoorChange& earlier : door->recent()) {
    if (earlier.actor() != asker.actor()) continue;
    if (earlier.command_id() > asker.command_id() && earlier.epoch() >= request.epoch())
      return v1::OUTCOME_ALREADY_ANSWERED;
    if (earlier.command_id() != asker.command_id() || earlier.verb() != request.verb()) continue;
    Announce(place, *door, "");
    return earlier.refusal() != v1::OUTCOME_UNSPECIFIED ? earlier.refusal() : v1::OUTCOME_OK;
  }

  v1::Closure closure = door->closure();
  const v1::Outcome outcome = OperateClosure(request.verb(), request.has_key(), closure);
  auto& recent = *SetDoor(place, door->key(), closure, Durability::kHard).mutable_recent();
  if (IsCharacter(EntityId{asker.actor()}))
    EraseIf(recent, [&](const auto& each) { return each.actor() == asker.actor(); });
  v1::DoorChange& change = *recent.Add();
  change.set_actor(asker.actor());
  change.set_command_id(asker.command_id());
  change.set_verb(request.verb());
  change.set_epoch(request.epoch());
  if (outcome != v1::OUTCOME_OK) change.set_refusal(outcome);
  if (recent.size() > kRememberedDoorChanges) recent.DeleteSubrange(0, 1);
  if (outcome == v1::OUTCOME_OK) EmitDoorSound(place, door->key(), request.verb());
  Announce(place, *door, "");
  return outcome;
}

void AnnounceDoor(PlaceContext& place, std::string_view key) {
  if (const v1::DoorState* door = FindDoorState(place, key)) Announce(place, *door, "");
}

void ReceiveDoorNews(PlaceContext& place, const v1::DoorNews& news) {
  const v1::DoorState* door = FindDoorState(place, news.door());
  if (door == nullptr || door->closure() == news.closure()) return;
  place.script_queue().chain = news.chain();
  SetDoor(place, door->key(), news.closure(), Durability::kSoft);
  if (!news.verb().empty()) EmitDoorSound(place, door->key(), news.verb());
}

}  // namespace umwelt
