#include "actors/rules/place/admin_rules.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/bulk/fit.h"
#include "actors/rules/bulk/fit_diagnosis.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/context/ambience.h"
#include "actors/rules/place/exits/relay_ends.h"
#include "actors/rules/place/life/fluids.h"
#include "actors/rules/place/life/population.h"
#include "actors/rules/place/life/stacks.h"
#include "actors/rules/place/life/timed_states.h"

namespace umwelt {
namespace {

// All must fit together, so room is reserved for each while the next is checked.
std::optional<AdminError> CheckRoomFor(PlaceContext& place, unsigned count, const v1::Kind& kind,
                                       const bulk::Size& size, Entity* holder) {
  std::optional<AdminError> error;
  unsigned fit = 0;
  for (; fit < count; ++fit) {
    if (const auto failure = bulk::CheckFit(size, nullptr, place.contents().BodyOf(holder))) {
      const std::string which =
          fit == 0 ? fmt::format("\"{}\" does not fit", kind.key())
                   : fmt::format("only {} of \"{}\" would fit; as for the next", fit, kind.key());
      error = {AdminError::Cause::kRefused, which + ": " + bulk::Diagnose(*failure, size).fault};
      break;
    }
    place.Reserve(holder, size);
  }
  for (; fit > 0; --fit) place.Unreserve(holder, size);
  return error;
}

AdminResult<v1::SpawnResponse> SpawnStack(PlaceContext& place, const v1::Kind& kind, Entity* holder,
                                          unsigned count) {
  bulk::Body body(kind.bulk());
  body.SetCount(count);
  if (auto error = CheckRoomFor(place, 1, kind, body.size(), holder)) return *error;
  Entity& stack = place.Create(kind, holder);
  SetCount(place, stack, count);
  if (holder == nullptr) EmitVisible(place, {.verb = "appear", .subject = &stack});
  v1::SpawnResponse response;
  response.add_ids(Raw(MergeNewStack(place, stack).id));
  return response;
}

}  // namespace

v1::EntityReport ReportOf(const World& world, const v1::Row& row, Time now) {
  const v1::EntityState& state = row.state();
  v1::EntityReport report;
  report.set_id(row.id());
  report.set_kind(state.kind());
  report.set_name(state.name().empty() ? world.kind(state.kind()).name() : state.name());
  if (IsPlace(EntityId{row.parent()})) {
    const v1::Place* place = world.FindPlace(EntityId{row.parent()});
    const Vec origin = place != nullptr ? OriginOf(*place) : Vec();
    *report.mutable_position() = ToProto(FromProto(state.motion()).At(now) + origin);
  } else {
    report.set_holder(row.parent());
  }
  report.set_facing(state.facing());
  report.set_closure(state.closure());
  report.set_amount(state.amount());
  if (state.count() > 1 || world.kind(state.kind()).stacks())
    report.set_count(std::max<uint64_t>(1, state.count()));
  report.set_seat(state.seat());
  *report.mutable_properties() = state.script().properties();
  report.set_player(state.has_character());
  report.set_parked(row.presence() == v1::PRESENCE_PARKED);
  return report;
}

v1::InspectResponse Inspect(PlaceContext& place, const Entity* subject) {
  v1::InspectResponse response;
  response.set_place(place.definition().key());
  response.set_shard(place.definition().region());
  for (Entity& root : place.entities()) {
    if (subject == nullptr ? root.holder != nullptr : &root != subject) continue;
    if (root.exit != nullptr && root.exit->door().empty()) continue;
    for (const Entity* entity : TreeOf(root)) {
      v1::EntityReport& report = *response.add_entities();
      report = ReportOf(place.world(), place.writes().RowOf(*entity), place.now());
      report.set_handle(Raw(entity->handle));
      if (entity->exit != nullptr) report.clear_id();
    }
  }
  if (subject == nullptr) place.opportunities().Report(place.now(), response);
  return response;
}

AdminResult<v1::SpawnResponse> Spawn(PlaceContext& place, const v1::Kind& kind, Entity* holder,
                                     unsigned count) {
  using enum AdminError::Cause;
  if (holder != nullptr) {
    if (!holder->kind->container() && !holder->kind->creature()) {
      return AdminError{kRefused, fmt::format("kind \"{}\" is neither a container nor a creature",
                                              holder->kind->key())};
    }
    if (kind.creature()) return AdminError{kRefused, "a creature can be spawned only into a Place"};
  }
  if (kind.stacks()) return SpawnStack(place, kind, holder, count);
  const bulk::Size size = SizeFilled(place.world(), kind);
  if (auto error = CheckRoomFor(place, count, kind, size, holder)) return *error;

  std::vector<Entity*> made;
  v1::SpawnResponse response;
  if (size.fluid != nullptr) {
    response.add_ids(
        Raw(AddFluid(place, kind, count * bulk::Body(kind.bulk()).amount(), *holder).id));
    return response;
  }
  for (unsigned i = 0; i < count; ++i) {
    made.push_back(&CreateFilled(place, kind, holder));
    response.add_ids(Raw(made.back()->id));
  }
  if (!kind.relays().empty() && count == 2) JoinParts(made);
  if (holder == nullptr && count == 1)
    EmitVisible(place, {.verb = "appear", .subject = made.front()});
  for (Entity* entity : made) place.Activate(*entity);
  return response;
}

AdminResult<NoResponse> Emit(PlaceContext& place, Entity* source, const v1::EmitRequest& request) {
  if (request.influence().empty()) {
    Broadcast(place, request.signal(), source);
  } else if (source != nullptr) {
    ApplyInfluence(place, *source, request.influence(), Millis(request.influence_ms()));
  } else {
    return AdminError{AdminError::Cause::kRefused,
                      "an influence goes on an entity, not on a Place"};
  }
  return NoResponse();
}

AdminResult<NoResponse> TeleportThing(PlaceContext& place, Entity& thing, const v1::Place& to) {
  const auto refuse = [&](std::string_view why) {
    return AdminError{AdminError::Cause::kRefused,
                      fmt::format("\"{}\" {}", thing.kind->key(), why)};
  };
  if (bulk::IsFluid(thing.kind->bulk())) return refuse("would spill; teleport its container");
  if (!thing.kind->portable() || thing.exit != nullptr) return refuse("is fixed in its Place");
  const auto failure = bulk::CheckRemoval(thing.body);
  if (failure && failure->limit == bulk::Limit::kOccupied)
    return refuse("has somebody sitting on it");

  if (thing.holder == nullptr) EmitVisible(place, {.verb = "vanish", .subject = &thing});
  BeginRespawn(place, thing.id);
  place.Export(thing, to);
  return NoResponse();
}

}  // namespace umwelt
