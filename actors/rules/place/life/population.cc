#include "actors/rules/place/life/population.h"

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "actors/rules/bulk/fit.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/context/spots.h"
#include "actors/rules/place/exits/relay_ends.h"
#include "actors/rules/place/life/stacks.h"

namespace umwelt {
namespace {

using Placements = google::protobuf::RepeatedPtrField<v1::Placement>;

// How often a new placement that does not fit is tried again.
constexpr Millis kPlacementRetry = std::chrono::minutes(1);

bulk::Size SizeWith(const World& world, const v1::Kind& kind, const Placements& contents,
                    bulk::Millilitres amount) {
  bulk::Body body(kind.bulk());
  if (amount > 0) kind.stacks() ? body.SetCount(amount) : body.SetAmount(amount);
  for (const v1::Placement& inner : contents) {
    body.Reserve(SizeWith(world, world.kind(inner.kind()), inner.contents(), inner.amount()));
  }
  return body.size();
}

// Nothing if anywhere will do.
std::optional<Vec> SpotFor(PlaceContext& place, const v1::Placement& placement) {
  if (placement.has_position()) return FromProto(placement.position());
  if (!placement.has_area()) return std::nullopt;
  const v1::Kind& kind = place.world().kind(placement.kind());
  return RandomWalkableSpotIn(place, placement.area(),
                              kind.creature() ? kind.bulk().frontal_area().value() : 0);
}

// Creates a placement's entity and those of its contents that are `wanted`, calling `made` for
// each.
template <typename Made>
Entity& CreateFromPlacement(PlaceContext& place, const v1::Placement& placement, Entity* holder,
                            bool placed, const Made& made,
                            const std::function<bool(const v1::Placement&)>& wanted = nullptr) {
  const bool part = placed && !placement.channel().empty();
  Entity& entity =
      place.Create(place.world().kind(placement.kind()), holder,
                   holder == nullptr ? SpotFor(place, placement) : std::nullopt,
                   part ? FixedId(place.definition().key(), placement.id()) : EntityId::kNone);
  if (part) {
    for (const EntityId other : place.world().PartsOf(placement.channel())) {
      if (other != entity.id) entity.state.add_parts(Raw(other));
    }
  }
  if (placement.worn()) place.SetWorn(entity);
  entity.state.set_name(placement.name());
  if (placed && entity.kind->creature() && placement.respawn_ms() > 0)
    entity.state.set_origin(Raw(place.id()));
  if (const int64_t amount = placement.amount(); amount > 0)
    entity.kind->stacks() ? SetCount(place, entity, amount) : place.SetAmount(entity, amount);
  if (placement.has_facing()) place.SetFacing(entity, placement.facing());
  if (placement.closure() != v1::CLOSURE_UNSPECIFIED) {
    entity.state.set_closure(placement.closure());
    place.MarkChanged(entity, Durability::kHard);
  }
  made(placement, entity);
  for (const v1::Placement& inner : placement.contents()) {
    if (!wanted || wanted(inner)) CreateFromPlacement(place, inner, &entity, placed, made, wanted);
  }
  return entity;
}

// In the Place's own state. Nothing for a placement that has never been made.
std::optional<int> IndexOf(PlaceContext& place, const v1::Placement& placement) {
  const auto& indexes = place.respawns().indexes;
  const auto found = indexes.find(placement.id());
  return found == indexes.end() ? std::nullopt : std::optional(found->second);
}

// Compares the placements in the world files with their stored states.
class PlacementFiller {
 public:
  PlacementFiller(PlaceContext& place, bool announce) : place_(place), announce_(announce) {}

  void Fill(const v1::Placement& placement, Entity* holder) {
    const std::optional<int> index = IndexOf(place_, placement);
    const v1::PlacementState* state = index ? &place_.own_state().placements(*index) : nullptr;
    if (state == nullptr || IsDue(placement, *state)) {
      if (Fits(placement, holder)) {
        Make(placement, holder);
      } else if (state == nullptr) {
        lacked_room_ = true;
      }
    } else if (Entity* entity = place_.contents().Find(EntityId{state->entity()})) {
      for (const v1::Placement& inner : placement.contents()) Fill(inner, entity);
    }
  }

  // Whether a placement that has never been made did not fit.
  bool lacked_room() const { return lacked_room_; }

 private:
  bool Fits(const v1::Placement& placement, Entity* holder) {
    const bulk::Size size = SizePlaced(place_.world(), placement);
    const bulk::Body& into = place_.contents().BodyOf(holder);
    // A vessel holds only one fluid, so a new one waits until the vessel is empty.
    return !bulk::CheckFit(size, nullptr, into) &&
           (size.fluid == nullptr || into.load().fluid() == nullptr);
  }

  bool IsDue(const v1::Placement& placement, const v1::PlacementState& state) const {
    return state.entity() == 0 && placement.respawn_ms() > 0 &&
           TimeOf(state.vacated_ms() + placement.respawn_ms()) <= place_.now();
  }

  void Make(const v1::Placement& outer, Entity* holder) {
    const auto record = [&](const v1::Placement& made, const Entity& entity) {
      auto& states = *place_.EditOwnState(Durability::kHard).mutable_placements();
      const int index =
          place_.respawns().indexes.try_emplace(made.id(), states.size()).first->second;
      v1::PlacementState& state = index < states.size() ? states[index] : *states.Add();
      place_.respawns().filled.erase(EntityId{state.entity()});
      if (made.respawn_ms() > 0) place_.respawns().filled[entity.id] = {&made, index};
      state.set_id(made.id());
      state.set_entity(Raw(entity.id));
      state.clear_vacated_ms();
    };
    // A respawned holder comes back full. A new one lacks the contents that were made before.
    const bool respawned = IndexOf(place_, outer).has_value();
    const auto wanted = [&](const v1::Placement& inner) {
      return respawned || !IndexOf(place_, inner);
    };
    Entity& root = CreateFromPlacement(place_, outer, holder, true, record, wanted);
    if (announce_ && holder == nullptr) EmitVisible(place_, {.verb = "appear", .subject = &root});
    place_.Activate(root);
  }

  PlaceContext& place_;
  const bool announce_;
  bool lacked_room_ = false;
};

// A placement that has never been made did not fit.
void ScheduleRetry(PlaceContext& place) {
  if (std::exchange(place.respawns().retry_scheduled, true)) return;
  place.timers().At(place.now() + kPlacementRetry, [&place] {
    place.respawns().retry_scheduled = false;
    Populate(place, true);
  });
}

void Respawn(PlaceContext& place, const v1::Placement& placement) {
  PlacementFiller filler(place, true);
  filler.Fill(*place.respawns().roots.at(&placement), nullptr);
  if (filler.lacked_room()) ScheduleRetry(place);
}

// If the holder is away or full when the respawn is due, it is retried after the same delay.
void ScheduleRespawn(PlaceContext& place, const v1::Placement& placement,
                     const v1::PlacementState& state, Time vacated) {
  const Timers::Key key{Handle::kNone, Timers::Purpose::kRespawn, StableHash(placement.id())};
  place.timers().Set(key, vacated + Millis(placement.respawn_ms()), [&place, &placement, &state] {
    // It may have come back with its holder.
    if (state.entity() == 0) Respawn(place, placement);
    if (state.entity() == 0) ScheduleRespawn(place, placement, state, place.now());
  });
}

void MarkVacant(PlaceContext& place, int index) {
  v1::PlacementState& state = *place.EditOwnState(Durability::kHard).mutable_placements(index);
  place.respawns().filled.erase(EntityId{state.entity()});
  state.clear_entity();
  state.set_vacated_ms(MillisOf(place.now()));
}

void NoteRoots(Respawns& respawns, const v1::Placement& placement, const v1::Placement& root) {
  if (placement.respawn_ms() > 0) respawns.roots[&placement] = &root;
  for (const v1::Placement& inner : placement.contents()) NoteRoots(respawns, inner, root);
}

void NoteMissing(PlaceContext& place, const Placements& placements, bool present) {
  for (const v1::Placement& placement : placements) {
    const std::optional<int> index = IndexOf(place, placement);
    if (!index) continue;
    const v1::PlacementState* state = &place.own_state().placements(*index);
    const bool here = place.contents().Find(EntityId{state->entity()}) != nullptr;
    if (placement.respawn_ms() > 0) {
      // A creature that is elsewhere has only wandered off, and so has what it carries.
      const bool gone = present && !here && !place.world().kind(placement.kind()).creature();
      if (gone && state->entity() != 0) MarkVacant(place, *index);
      if (state->entity() == 0) {
        ScheduleRespawn(place, placement, *state, TimeOf(state->vacated_ms()));
      } else {
        place.respawns().filled[EntityId{state->entity()}] = {&placement, *index};
      }
    }
    NoteMissing(place, placement.contents(), here);
  }
}

}  // namespace

void Populate(PlaceContext& place, bool announce) {
  PlacementFiller filler(place, announce);
  for (const v1::Placement& placement : place.definition().population())
    filler.Fill(placement, nullptr);
  if (filler.lacked_room()) ScheduleRetry(place);
}

void NoteMissingPlacements(PlaceContext& place) {
  for (int index = 0; const v1::PlacementState& state : place.own_state().placements())
    place.respawns().indexes[state.id()] = index++;
  for (const v1::Placement& root : place.definition().population())
    NoteRoots(place.respawns(), root, root);
  NoteMissing(place, place.definition().population(), true);
}

void BeginRespawn(PlaceContext& place, EntityId entity) {
  const auto found = place.respawns().filled.find(entity);
  if (found == place.respawns().filled.end()) return;
  const auto [placement, index] = found->second;
  MarkVacant(place, index);
  ScheduleRespawn(place, *placement, place.own_state().placements(index), place.now());
}

Entity& CreateFilled(PlaceContext& place, const v1::Kind& kind, Entity* holder,
                     std::optional<Vec> spot) {
  Entity& entity = place.Create(kind, holder, spot);
  for (const v1::Placement& inner : kind.contents()) {
    CreateFromPlacement(place, inner, &entity, false, [](const v1::Placement&, const Entity&) {});
  }
  return entity;
}

bulk::Size SizePlaced(const World& world, const v1::Placement& placement) {
  return SizeWith(world, world.kind(placement.kind()), placement.contents(), placement.amount());
}

bulk::Size SizeFilled(const World& world, const v1::Kind& kind) {
  return SizeWith(world, kind, kind.contents(), 0);
}

void GiveKit(PlaceContext& place, Entity& character) {
  const v1::Playable* playable = place.world().FindPlayable(character.kind->key());
  if (playable == nullptr) return;
  std::map<std::string, std::vector<Entity*>> channels;
  const auto record = [&](const v1::Placement& made, Entity& entity) {
    if (!made.channel().empty()) channels[made.channel()].push_back(&entity);
  };
  for (const v1::Placement& placement : playable->kit()) {
    CreateFromPlacement(place, placement, &character, false, record);
  }
  for (const auto& [channel, parts] : channels) JoinParts(parts);
}

}  // namespace umwelt
