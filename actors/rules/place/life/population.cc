#include "actors/rules/place/life/population.h"

#include <functional>
#include <map>
#include <string_view>
#include <utility>

#include "actors/rules/bulk/fit.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/exits/relay_ends.h"

namespace umwelt {
namespace {

using Placements = google::protobuf::RepeatedPtrField<v1::Placement>;

// How often a new placement that does not fit is tried again.
constexpr Millis kPlacementRetry = std::chrono::minutes(1);

bulk::Size SizeWith(const World& world, const v1::Kind& kind, const Placements& contents,
                    bulk::Millilitres amount) {
  bulk::Body body(kind.bulk());
  if (amount > 0) body.SetAmount(amount);
  for (const v1::Placement& inner : contents) {
    body.Reserve(SizeWith(world, world.kind(inner.kind()), inner.contents(), inner.amount()));
  }
  return body.size();
}

// Makes a placement's entity with those of its contents that are `wanted`, and tells `made` of
// each.
template <typename Made>
Entity& Build(PlaceContext& place, const v1::Placement& placement, Entity* holder, bool placed,
              const Made& made, const std::function<bool(const v1::Placement&)>& wanted = nullptr) {
  const bool part = placed && !placement.channel().empty();
  Entity& entity =
      place.Create(place.world().kind(placement.kind()), holder,
                   part ? FixedId(place.definition().key(), placement.id()) : EntityId::kNone);
  if (part) {
    for (const EntityId other : place.world().PartsOf(placement.channel())) {
      if (other != entity.id) entity.state.add_parts(Raw(other));
    }
  }
  if (placement.worn()) {
    entity.state.set_holding(v1::HOLDING_WORN);
    place.lasting().Altered(*holder);
  }
  entity.state.set_name(placement.name());
  if (placed && entity.kind->creature() && placement.respawn_ms() > 0)
    entity.state.set_origin(Raw(place.id()));
  if (placement.amount() > 0) place.SetAmount(entity, placement.amount());
  if (placement.closure() != v1::CLOSURE_UNSPECIFIED) entity.state.set_closure(placement.closure());
  if (placement.has_position() && holder == nullptr) {
    *entity.state.mutable_motion()->mutable_to() = placement.position();
  }
  made(placement, entity);
  for (const v1::Placement& inner : placement.contents()) {
    if (!wanted || wanted(inner)) Build(place, inner, &entity, placed, made, wanted);
  }
  return entity;
}

class Census {
 public:
  Census(PlaceContext& place, bool announce) : place_(place), announce_(announce) {
    for (v1::PlacementState& state : *place.own_state().mutable_placements())
      states_[state.id()] = &state;
  }

  v1::PlacementState* Find(const v1::Placement& placement) const {
    const auto found = states_.find(placement.id());
    return found == states_.end() ? nullptr : found->second;
  }

  void Fill(const Placements& placements, Entity* holder) {
    for (const v1::Placement& placement : placements) {
      const v1::PlacementState* state = Find(placement);
      if (state == nullptr || IsDue(placement, *state)) {
        if (Fits(placement, holder)) {
          Make(placement, holder);
        } else if (state == nullptr) {
          waiting_ = true;
        }
      } else if (Entity* entity = place_.contents().Find(EntityId{state->entity()})) {
        Fill(placement.contents(), entity);
      }
    }
  }

  // Whether a placement that has never been made did not fit.
  bool waiting() const { return waiting_; }

 private:
  bool Fits(const v1::Placement& placement, Entity* holder) {
    const bulk::Size size = SizePlaced(place_.world(), placement);
    const bulk::Body& into = place_.contents().BodyOf(holder);
    // A vessel has one body of fluid, so a new one waits until it is empty.
    return !bulk::CheckFit(size, nullptr, into) &&
           (size.fluid == nullptr || into.load().fluid() == nullptr);
  }

  bool IsDue(const v1::Placement& placement, const v1::PlacementState& state) const {
    return state.entity() == 0 && placement.respawn_ms() > 0 &&
           TimeOf(state.vacated_ms() + placement.respawn_ms()) <= place_.now();
  }

  void Make(const v1::Placement& outer, Entity* holder) {
    const auto record = [&](const v1::Placement& made, const Entity& entity) {
      v1::PlacementState* state = Find(made);
      if (state == nullptr) state = place_.own_state().add_placements();
      place_.respawns().filled.erase(EntityId{state->entity()});
      if (made.respawn_ms() > 0) place_.respawns().filled[entity.id] = {&made, state};
      state->set_id(made.id());
      state->set_entity(Raw(entity.id));
      state->clear_vacated_ms();
    };
    // What respawns comes back full. A chest that was destroyed with its Place, and is back with
    // it, lacks what had been taken out.
    const bool respawns = Find(outer) != nullptr;
    const auto wanted = [&](const v1::Placement& inner) {
      return respawns || Find(inner) == nullptr;
    };
    Entity& root = Build(place_, outer, holder, true, record, wanted);
    place_.writes().MarkDirty(place_.id(), Durability::kHard);
    if (announce_ && holder == nullptr) EmitVisible(place_, {.verb = "appear", .subject = &root});
    place_.StartActors(root);
    place_.Join(root);
  }

  PlaceContext& place_;
  const bool announce_;
  bool waiting_ = false;
  std::map<std::string, v1::PlacementState*> states_;
};

// If its holder is away or full when it comes due, it is tried again as long after.
void AwaitRespawn(PlaceContext& place, const v1::Placement& placement,
                  const v1::PlacementState& state, Time vacated) {
  const Timers::Key key{Handle::kNone, Timers::Purpose::kRespawn, StableHash(placement.id())};
  place.timers().Set(key, vacated + Millis(placement.respawn_ms()), [&place, &placement, &state] {
    // Of many that come due together, the first makes them all.
    if (state.entity() == 0) Populate(place, true);
    if (state.entity() == 0) AwaitRespawn(place, placement, state, place.now());
  });
}

void MarkVacant(PlaceContext& place, v1::PlacementState& state) {
  place.respawns().filled.erase(EntityId{state.entity()});
  state.clear_entity();
  state.set_vacated_ms(MillisOf(place.now()));
  place.writes().MarkDirty(place.id(), Durability::kHard);
}

void TakeStockOf(PlaceContext& place, const Census& census, const Placements& placements,
                 bool present) {
  for (const v1::Placement& placement : placements) {
    v1::PlacementState* state = census.Find(placement);
    if (state == nullptr) continue;
    const bool here = place.contents().Find(EntityId{state->entity()}) != nullptr;
    if (placement.respawn_ms() > 0) {
      // A creature that is elsewhere has only wandered off, and so has what it carries.
      const bool gone = present && !here && !place.world().kind(placement.kind()).creature();
      if (gone && state->entity() != 0) MarkVacant(place, *state);
      if (state->entity() == 0) {
        AwaitRespawn(place, placement, *state, TimeOf(state->vacated_ms()));
      } else {
        place.respawns().filled[EntityId{state->entity()}] = {&placement, state};
      }
    }
    TakeStockOf(place, census, placement.contents(), here);
  }
}

}  // namespace

void Populate(PlaceContext& place, bool announce) {
  Census census(place, announce);
  census.Fill(place.definition().population(), nullptr);
  if (!census.waiting() || std::exchange(place.respawns().awaits_room, true)) return;
  place.timers().At(place.now() + kPlacementRetry, [&place] {
    place.respawns().awaits_room = false;
    Populate(place, true);
  });
}

void NoteMissingPlacements(PlaceContext& place) {
  TakeStockOf(place, Census(place, false), place.definition().population(), true);
}

void BeginRespawn(PlaceContext& place, EntityId entity) {
  const auto found = place.respawns().filled.find(entity);
  if (found == place.respawns().filled.end()) return;
  const auto [placement, state] = found->second;
  MarkVacant(place, *state);
  AwaitRespawn(place, *placement, *state, place.now());
}

Entity& CreateFilled(PlaceContext& place, const v1::Kind& kind, Entity* holder) {
  Entity& entity = place.Create(kind, holder);
  for (const v1::Placement& inner : kind.contents()) {
    Build(place, inner, &entity, false, [](const v1::Placement&, const Entity&) {});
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
  for (const v1::Placement& placement : playable->kit()) {
    Build(place, placement, &character, false, [&](const v1::Placement& made, Entity& entity) {
      if (!made.channel().empty()) channels[made.channel()].push_back(&entity);
    });
  }
  for (const auto& [channel, parts] : channels) JoinParts(parts);
}

}  // namespace umwelt
