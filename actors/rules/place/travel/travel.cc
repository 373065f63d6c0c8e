#include "actors/rules/place/travel/travel.h"

#include <algorithm>
#include <utility>

#include "actors/rules/core/command_log.h"
#include "actors/rules/ground/nearby.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/context/speech.h"
#include "actors/rules/place/context/spots.h"
#include "actors/rules/place/life/life.h"
#include "actors/rules/place/life/population.h"
#include "actors/rules/place/travel/steering.h"
#include "actors/rules/place/travel/walking.h"

namespace umwelt {
namespace {

std::optional<Relocation> RelocationOf(const v1::Row& row) {
  const bool commanded = row.state().has_character() || row.state().has_driver_log();
  if (!commanded || row.presence() != v1::PRESENCE_ARRIVING) return std::nullopt;
  Relocation relocation{ShardId{row.shard()}, EntityId{row.parent()}};
  const auto& results = LogOf(row.state()).unacknowledged();
  if (!results.empty()) relocation.last_result = *results.rbegin();
  return relocation;
}

// The exit toward the Place that a traveller came from. If it has a spot to arrive at, the nearest.
const v1::Exit* WayBack(const v1::Place& place, const v1::EntityState& traveller) {
  const EntityId came_from{traveller.came_from()};
  const v1::Exit* back = ExitToward(place, came_from);
  if (back == nullptr || !traveller.has_motion()) return back;
  const auto metres = [&](const v1::Exit& exit) {
    return Distance(PositionOf(place, exit), FromProto(traveller.motion().to()) + OriginOf(place));
  };
  for (const v1::Exit& exit : place.exits()) {
    if (exit.to() == back->to() && metres(exit) < metres(*back)) back = &exit;
  }
  return back;
}

// For one that comes by no exit: where a character of its kind starts, or else anywhere.
Vec LandingSpot(PlaceContext& place, const Entity& entity) {
  const v1::Playable* playable =
      entity.player() ? place.world().FindPlayable(entity.kind->key()) : nullptr;
  if (playable != nullptr && playable->has_position() &&
      playable->start() == place.definition().key()) {
    return NearestWalkableSpot(place, FromProto(playable->position()), FrontalAreaOf(entity));
  }
  return RandomWalkableSpot(place, FrontalAreaOf(entity));
}

// Just inside the exit, and not on top of whoever came before.
Vec SpotInside(PlaceContext& place, const Entity& entity, Vec doorway) {
  if (place.ground() != nullptr) {
    const double area = FrontalAreaOf(entity);
    return RandomSpotNear(place.definition(), place.ground(), area,
                          NearestWalkableSpot(place, doorway, area), 1, place.random());
  }
  constexpr double kInward = 0.2;
  const Vec anywhere = RandomSpot(place.definition(), place.random());
  const double step = std::min(kInward, 1 / std::max(Distance(doorway, anywhere), 1.0));
  return doorway + (anywhere - doorway) * step;
}

}  // namespace

void Redirect(v1::Row& row, EntityId place) {
  row.set_parent(Raw(place));
  row.mutable_state()->clear_came_from();
  row.mutable_state()->clear_destination();
  row.mutable_state()->clear_motion();
  row.mutable_state()->clear_carryover();
}

void Travel::Leave(Entity& traveller, const v1::Exit& exit, const v1::Result& result) {
  const bool awaited = traveller.has_client() || result.command_id() != 0;
  const EntityId to = PlaceId(exit.to());
  const ShardId shard = place_.world().ShardOf(place_.world().place(exit.to()));
  Departure departure = Extract(traveller, "leave", exit.direction());
  for (v1::Row* row : {&departure.rows.front(), &departure.changed.front()}) {
    row->set_parent(Raw(to));
    row->mutable_state()->set_came_from(Raw(place_.id()));
    row->mutable_state()->clear_motion();
    if (exit.has_arrival()) *row->mutable_state()->mutable_motion()->mutable_to() = exit.arrival();
  }

  if (shard != place_.shard_lease().fence.shard) {
    place_.Count(&Effects::crossings);
    WriteDeparture(std::move(departure.rows), to, shard, v1::PRESENCE_ARRIVING);
    return;
  }
  // A creature's wandering is soft, and nothing waits for it. It is written all the same, so that
  // no later hard change here or there is stored without it.
  place_.Commit({.puts = std::move(departure.changed), .lazy = !awaited});
  effect::HandOver handover{to, {std::move(departure.rows), result}};
  if (awaited) {
    place_.AfterCommits([this, handover] { place_.AddEffect(handover); });
  } else {
    place_.AddEffect(std::move(handover));
  }
}

void Travel::StepOver(Entity& traveller, const v1::Place& to, Traveller then) {
  std::vector<v1::Carryover> carried;
  for (const Entity* each : TreeOf(traveller)) carried.push_back(each->state.carryover());
  place_.Leave(traveller);
  Departure departure = place_.Extract(traveller);
  for (size_t i = 0; i < carried.size(); ++i)
    *departure.rows[i].mutable_state()->mutable_carryover() = carried[i];
  const EntityId id = PlaceId(to.key());
  for (v1::Row* row : {&departure.rows.front(), &departure.changed.front()}) {
    row->set_parent(Raw(id));
    ShiftPositions(*row->mutable_state(), OriginOf(place_.definition()) - OriginOf(to));
  }

  const ShardId shard = place_.world().ShardOf(to);
  if (shard != place_.shard_lease().fence.shard) {
    place_.Count(&Effects::crossings);
    return WriteDeparture(std::move(departure.rows), id, shard, v1::PRESENCE_ARRIVING);
  }
  // A step is soft, as walking is. The other Place's writes still come after this one.
  place_.Commit({.puts = std::move(departure.changed), .lazy = true});
  then.rows = std::move(departure.rows);
  place_.AddEffect(effect::HandOver{id, std::move(then)});
}

void Travel::Arrive(const Traveller& traveller) {
  Entity& entity = Enter(traveller.rows);
  place_.Join(entity,
              traveller.command == nullptr ? std::optional(traveller.result) : std::nullopt);
}

void Travel::Claim(EntityId id, bool parked_too, std::function<void()> done) {
  // The store still places the entity here, so a session that was refused would retry here at once.
  if (const auto leaving = after_departure_.find(id); leaving != after_departure_.end()) {
    leaving->second.emplace_back(
        [=, this, done = std::move(done)] { Claim(id, parked_too, done); });
    return;
  }
  // A session's request follows close behind the notice of arrival, so one write claims the rows
  // for both.
  if (!claiming_.insert(id).second) {
    return place_.AfterCommits([=, this, done = std::move(done)] {
      if (place_.contents().Find(id) == nullptr) return Claim(id, parked_too, done);
      if (done) place_.AddEffect(effect::Reply{done});
    });
  }
  const auto claimed = [this, id, done = std::move(done)](const std::vector<v1::Row>& rows) {
    claiming_.erase(id);
    if (!rows.empty() && rows.front().state().dead()) {
      DeleteDeadPlacement(place_, EntityId{rows.front().id()});
    } else if (!rows.empty()) {
      Entity& entity = Enter(rows);
      place_.Activate(entity);
    }
    if (done) place_.AddEffect(effect::Reply{done});
  };
  place_.Commit({.claim = umwelt::Claim{id, place_.id(), parked_too}}, claimed);
}

v1::Outcome Travel::Reserve(const v1::RoomQuery& query) {
  Occupants departing;
  for (const v1::EntityState* traveller : collector_.Roots()) {
    ++departing.creatures;
    departing.players += traveller->has_character() ? 1 : 0;
  }
  return reservations_.Reserve(query, departing);
}

void Travel::SetConnected(const Entity& character, bool connected) {
  place_.timers().Cancel({character.handle, Timers::Purpose::kUnattended});
  if (!character.player()) return;
  const Timers::Key key{character.handle, Timers::Purpose::kParking};
  if (connected) return place_.timers().Cancel(key);
  place_.timers().Set(key, place_.now() + place_.shard_lease().timing.linger,
                      [this, handle = character.handle] {
                        if (Entity* found = place_.contents().Find(handle)) Park(*found);
                      });
}

Departure Travel::Extract(Entity& traveller, std::string_view verb, const std::string& direction) {
  CutShort(place_, traveller);
  if (traveller.seat != nullptr) place_.SeatSilently(traveller, nullptr);
  traveller.state.clear_walk();
  place_.Leave(traveller);
  EmitVisible(place_, {.verb = verb, .subject = &traveller, .direction = direction});
  return place_.Extract(traveller);
}

// The commit by which this shard gives up these entities. Their actors end once it is durable.
void Travel::WriteDeparture(std::vector<v1::Row> rows, EntityId place, ShardId shard,
                            v1::Presence presence, std::function<void()> done) {
  const EntityId traveller{rows.front().id()};
  const std::string instance = rows.front().state().instance();
  after_departure_.try_emplace(traveller);
  collector_.Collect(
      std::move(rows), [=, this, done = std::move(done)](std::vector<v1::Row> collected) {
        std::vector<effect::StopActors> stops;
        for (v1::Row& row : collected) {
          row.set_shard(Raw(shard));
          row.set_presence(presence);
          stops.push_back({EntityId{row.id()}});
        }
        stops.front().relocation = RelocationOf(collected.front());
        place_.Commit({.puts = std::move(collected)}, [=, this](const std::vector<v1::Row>&) {
          if (presence == v1::PRESENCE_ARRIVING) {
            v1::PlaceMessage notice;
            notice.mutable_arrival()->set_entity(Raw(traveller));
            notice.mutable_arrival()->set_instance(instance);
            place_.Send(place, std::move(notice));
          }
          for (const effect::StopActors& stop : stops) place_.AddEffect(stop);
          if (done) place_.AddEffect(effect::Reply{done});
        });
        if (const auto waiting = after_departure_.extract(traveller)) {
          for (const auto& claim : waiting.mapped()) claim();
        }
      });
}

void Travel::Teleport(Entity& traveller, EntityId to, std::function<void()> done) {
  std::vector<v1::Row> rows = Extract(traveller, "vanish", "").rows;
  Redirect(rows.front(), to);
  WriteDeparture(std::move(rows), to, place_.world().ShardOf(to), v1::PRESENCE_ARRIVING,
                 std::move(done));
}

void Travel::Park(Entity& character, std::function<void()> done) {
  place_.hooks().OnParking(character);
  character.state.clear_came_from();
  place_.Halt(character, place_.SpotOf(character));
  WriteDeparture(Extract(character, "vanish", "").rows, place_.id(),
                 place_.shard_lease().fence.shard, v1::PRESENCE_PARKED, std::move(done));
}

void Travel::GoOn(Entity& traveller) {
  // By then its client has been connected here, unless it has gone meanwhile.
  constexpr Millis kUnattendedAfter = std::chrono::seconds(1);
  const v1::Carryover carried = traveller.state.carryover();
  traveller.next_strike = TimeOf(carried.next_strike_ms());
  traveller.driven = carried.driven();
  SetConnected(traveller, false);
  if (traveller.has_client()) {
    place_.timers().Set({traveller.handle, Timers::Purpose::kUnattended},
                        place_.now() + kUnattendedAfter, [this, &traveller] {
                          traveller.driven = false;
                          EndSteering(place_, traveller);
                        });
  }
  if (carried.has_course()) {
    HoldCourse(place_, traveller, carried.course());
  } else if (traveller.state.has_walk()) {
    SetOff(place_, traveller,
           {.spot = FromProto(traveller.state.walk().goal()),
            .thing = Handle{carried.bound_for()},
            .blind = carried.blind()},
           traveller.state.walk().pace());
  }
}

Entity& Travel::Enter(const std::vector<v1::Row>& rows) {
  const v1::EntityState& stored = rows.front().state();
  place_.script_queue().chain = stored.chain();
  const bool stepped =
      stored.has_carryover() && stored.has_motion() && place_.definition().has_plot();
  Entity& entity = place_.AddRows(rows, stepped);
  reservations_.Release(entity.id);
  if (stepped) {
    GoOn(entity);
    return entity;
  }

  const v1::Exit* exit = WayBack(place_.definition(), stored);
  if (!stored.has_motion()) {
    const Vec doorway =
        exit != nullptr ? PositionOf(place_.definition(), *exit) : LandingSpot(place_, entity);
    entity.state.set_facing(
        static_cast<float>(Bearing(doorway, BoundsOf(place_.definition()).centre())));
    place_.Halt(entity, exit != nullptr ? SpotInside(place_, entity, doorway) : doorway);
  }
  if (stored.character().newborn()) {
    entity.state.mutable_character()->clear_newborn();
    place_.MarkDirty(entity.id, Durability::kHard);
    GiveKit(place_, entity);
  }
  if (entity.player()) SetConnected(entity, false);

  EmitVisible(place_, {.verb = stored.came_from() != 0 ? "arrive" : "appear",
                       .subject = &entity,
                       .direction = exit != nullptr ? exit->direction() : ""});
  place_.script_queue().chain = 0;
  return entity;
}

}  // namespace umwelt
