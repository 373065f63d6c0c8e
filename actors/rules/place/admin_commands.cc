#include "actors/rules/place/admin_commands.h"

#include <optional>

#include <fmt/format.h>

#include "actors/rules/bulk/fit_diagnosis.h"
#include "actors/rules/bulk/fit.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/context/ambience.h"
#include "actors/rules/place/life/timed_states.h"
#include "actors/rules/place/life/fluids.h"
#include "actors/rules/place/exits/relay_ends.h"
#include "actors/rules/place/life/population.h"

namespace umwelt {
namespace {

// All of them must fit, so each is counted as there while the next is tried.
std::optional<Objection> CheckRoomFor(unsigned count, const v1::Kind& kind, const bulk::Size& size,
                                      bulk::Body& into) {
  std::optional<Objection> objection;
  unsigned fit = 0;
  for (; fit < count; ++fit) {
    if (const auto misfit = bulk::CheckFit(size, nullptr, into)) {
      const std::string which =
          fit == 0 ? fmt::format("\"{}\" does not fit", kind.key())
                   : fmt::format("only {} of \"{}\" would fit; as for the next", fit, kind.key());
      objection = {Objection::Cause::kRefused, which + ": " + bulk::Diagnose(*misfit, size).fault};
      break;
    }
    into.Expect(size);
  }
  for (; fit > 0; --fit) into.Unexpect(size);
  return objection;
}

}  // namespace

v1::EntityReport ReportOf(const World& world, const v1::Row& row, Time now) {
  const v1::EntityState& state = row.state();
  v1::EntityReport report;
  report.set_id(row.id());
  report.set_kind(state.kind());
  report.set_name(state.name().empty() ? world.kind(state.kind()).name() : state.name());
  if (IsPlace(EntityId{row.parent()})) {
    *report.mutable_position() = ToProto(FromProto(state.motion()).At(now));
  } else {
    report.set_holder(row.parent());
  }
  report.set_closure(state.closure());
  report.set_amount(state.amount());
  report.set_seat(state.seat());
  *report.mutable_properties() = state.script().properties();
  report.set_player(state.has_character());
  report.set_parked(row.presence() == v1::PRESENCE_PARKED);
  return report;
}

Ruling<v1::InspectResponse> Inspect(Site& site, EntityId subject) {
  v1::InspectResponse response;
  response.set_place(site.place.key());
  response.set_shard(site.place.region());
  for (auto& [visit, root] : site.contents.all()) {
    if (subject == site.id ? root.holder != nullptr : root.id != subject) continue;
    if (root.exit != nullptr && root.exit->door().empty()) continue;
    for (const Entity* entity : TreeOf(root)) {
      v1::EntityReport& report = *response.add_entities();
      report = ReportOf(site.world, site.ledger.RowOf(*entity), site.now);
      report.set_handle(Raw(entity->handle));
      if (entity->exit != nullptr) report.clear_id();
    }
  }
  if (subject != site.id && response.entities().empty()) {
    return Objection{Objection::Cause::kAbsent};
  }
  if (subject == site.id) site.advertiser.Report(site.now, response);
  return response;
}

Ruling<v1::SpawnResponse> Spawn(Site& site, const v1::Kind& kind, EntityId into, unsigned count) {
  using enum Objection::Cause;
  Entity* holder = site.contents.Find(into);
  if (holder == nullptr && into != site.id) return Objection{kAbsent};
  if (holder != nullptr) {
    if (!holder->kind->container() && !holder->kind->creature()) {
      return Objection{kRefused, fmt::format("kind \"{}\" is neither a container nor a creature",
                                             holder->kind->key())};
    }
    if (kind.creature()) return Objection{kRefused, "a creature can be spawned only into a Place"};
  }
  const bulk::Size size = SizeFilled(site.world, kind);
  if (auto objection = CheckRoomFor(count, kind, size, site.contents.BodyOf(holder)))
    return *objection;

  std::vector<Entity*> made;
  v1::SpawnResponse response;
  if (size.fluid != nullptr) {
    response.add_ids(
        Raw(AddFluid(site, kind, count * bulk::Body(kind.bulk()).amount(), *holder).id));
    return response;
  }
  for (unsigned i = 0; i < count; ++i) {
    made.push_back(&CreateFilled(site, kind, holder));
    response.add_ids(Raw(made.back()->id));
  }
  if (!kind.relays().empty() && count == 2) JoinParts(made);
  if (holder == nullptr && count == 1) Show(site, {.verb = "appear", .subject = made.front()});
  for (Entity* entity : made) {
    site.Awaken(*entity);
    site.Join(*entity);
  }
  return response;
}

Ruling<v1::EmitResponse> Emit(Site& site, EntityId where, const v1::EmitRequest& request) {
  Entity* entity = site.contents.Find(where);
  if (entity == nullptr && where != site.id) return Objection{Objection::Cause::kAbsent};
  if (request.influence().empty()) {
    Broadcast(site, request.signal(), entity);
  } else if (entity != nullptr) {
    LayInfluence(site, *entity, request.influence(), Millis(request.influence_ms()));
  } else {
    return Objection{Objection::Cause::kRefused, "an influence goes on an entity, not on a Place"};
  }
  return v1::EmitResponse();
}

void ApplyMute(const v1::MuteOrder& order, v1::EntityState& character) {
  character.mutable_character()->clear_mute();
  if (order.has_mute()) *character.mutable_character()->mutable_mute() = order.mute();
}

Ruling<Obeyed> Mute(Site& site, EntityId character, const v1::MuteOrder& order) {
  Entity* entity = site.contents.Find(character);
  if (entity == nullptr) return Objection{Objection::Cause::kAbsent};
  ApplyMute(order, entity->state);
  site.ledger.Touch(character, Durability::kHard);
  return Obeyed();
}

Ruling<Obeyed> TeleportThing(Site& site, Entity& thing, const v1::Place& to) {
  const auto refuse = [&](std::string_view why) {
    return Objection{Objection::Cause::kRefused, fmt::format("\"{}\" {}", thing.kind->key(), why)};
  };
  if (bulk::IsFluid(thing.kind->bulk())) return refuse("would spill; teleport its container");
  if (!thing.kind->portable() || thing.exit != nullptr) return refuse("is fixed in its Place");
  const auto misfit = bulk::CheckRemoval(thing.body);
  if (misfit && misfit->limit == bulk::Limit::kOccupied)
    return refuse("has somebody sitting on it");

  if (thing.holder == nullptr) Show(site, {.verb = "vanish", .subject = &thing});
  Vacate(site, thing.id);
  site.Export(thing, to);
  return Obeyed();
}

}  // namespace umwelt
