// The part of a repair that replaces states that cannot be decoded.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/core/hosting.h"
#include "services/store/sql/characters.h"

namespace umwelt {

// Makes each new state from the row's columns and the world files, if those still have its kind or
// Place. What the lost state had created may still exist, so no script's `start` runs again, and a
// Place counts all of its placements as made. Needs a write transaction, and throws sql::Error.
template <typename Connection>
class StateResetter {
 public:
  StateResetter(Connection& db, const v1::World& world, std::vector<std::string>& changes)
      : db_(db), world_(world), changes_(changes) {
    for (const v1::Kind& kind : world.kinds()) kinds_[kind.key()] = &kind;
    for (const AccountCharacter& each : sql::Characters(db)) names_[each.id] = each.name;
    sql::ForEachRow(db, [&](const v1::Row& row) {
      if (!row.has_state()) holders_of_damaged_[EntityId{row.id()}] = EntityId{row.parent()};
      for (const v1::PlacementState& made : row.state().place().placements()) {
        placed_by_[EntityId{made.entity()}] = EntityId{row.id()};
      }
    });
  }

  void Run() {
    for (const auto& [id, holder] : holders_of_damaged_) {
      if (const v1::Kind* kind = KindOf(id)) ResetEntity(id, *kind, KindOf(holder));
    }
    const auto is_place = [](const auto& damaged) { return IsPlace(damaged.first); };
    if (std::ranges::any_of(holders_of_damaged_, is_place)) ResetPlaces();
  }

 private:
  // Entities by another entity's id and their own kind.
  using Candidates = std::multimap<std::pair<uint64_t, std::string>, uint64_t>;

  const v1::Kind* KindOf(EntityId id) {
    auto cursor = db_.Query("SELECT kind FROM entities WHERE id = $1", id);
    if (!cursor.Next()) return nullptr;
    const auto found = kinds_.find(std::string(cursor.Bytes(0)));
    return found == kinds_.end() ? nullptr : found->second;
  }

  // `holder` is null for an entity that stands in a Place.
  void ResetEntity(EntityId id, const v1::Kind& kind, const v1::Kind* holder) {
    const std::string what = fmt::format("entity {} ({})", Raw(id), kind.key());
    if (kind.key().starts_with(kServiceKindPrefix)) {
      sql::DeleteRow(db_, id);
      return changes_.push_back(
          what +
          " could not be decoded, and is removed: it was a service, or a part of one's index");
    }
    // The kind's default amount may be more than there was, or than the vessel holds.
    if (bulk::IsFluid(kind.bulk())) {
      sql::DeleteRow(db_, id);
      changes_.push_back(what +
                         " could not be decoded, and is removed, as its amount is not known");
      return;
    }
    v1::EntityState state;
    state.set_kind(kind.key());
    state.set_closure(kind.closure());
    state.mutable_script()->set_started(true);
    if (holder != nullptr) {
      state.set_holding(holder->creature() ? v1::HOLDING_CARRIED : v1::HOLDING_INSIDE);
    }
    const bool character = names_.contains(id);
    if (character) {
      state.set_name(names_.at(id));
      state.mutable_character()->set_newborn(false);
    } else if (kind.creature() && placed_by_.contains(id)) {
      state.set_origin(Raw(placed_by_.at(id)));
    }
    sql::UpdateState(db_, id, state);
    changes_.push_back(fmt::format(
        "{} could not be decoded, and is as its kind is: it keeps its holder and all that it "
        "holds, and has lost its {}, position, memories, properties and timers",
        character ? state.name() : what, character ? "mute" : "name"));
  }

  void ResetPlaces() {
    sql::ForEachRow(db_, [&](const v1::Row& row) {
      const v1::EntityState& state = row.state();
      if (IsPlace(EntityId{row.id()}) || state.has_character()) return;
      if (state.origin() != 0) {
        by_origin_.insert({{state.origin(), state.kind()}, row.id()});
      } else {
        by_holder_.insert({{row.parent(), state.kind()}, row.id()});
      }
    });
    std::map<EntityId, const v1::Place*> places;
    for (const v1::Place& place : world_.places()) places[PlaceId(place.key())] = &place;
    const Templates templates(world_);
    for (const auto& [id, holder] : holders_of_damaged_) {
      const std::optional<Templates::Copy> copy = templates.FindCopy(id);
      if (!copy && !places.contains(id)) {
        // A host's Place keeps nothing in its own row.
        if (IsPlace(id)) sql::DeleteRow(db_, id);
        continue;
      }
      const v1::Place& place = copy ? *copy->place : *places.at(id);
      v1::EntityState state;
      state.mutable_place()->set_key(place.key());
      state.mutable_place()->mutable_script()->set_started(true);
      MatchPlacements(place.population(), Raw(id), *state.mutable_place());
      sql::UpdateState(db_, id, state);
      changes_.push_back(
          fmt::format("Place \"{}\" could not be decoded: it keeps all that is in it, its doors "
                      "are as in the world files, and it has lost its properties and timers",
                      place.key()));
    }
  }

  // Pairs placements with entities of their kinds, so that what still exists is not respawned.
  void MatchPlacements(const google::protobuf::RepeatedPtrField<v1::Placement>& placements,
                       uint64_t holder, v1::PlaceState& state) {
    for (const v1::Placement& placement : placements) {
      uint64_t entity = 0;
      if (placement.respawn_ms() > 0) {
        entity = TakeCandidate(by_origin_, {Raw(PlaceId(state.key())), placement.kind()});
      }
      if (entity == 0 && holder != 0)
        entity = TakeCandidate(by_holder_, {holder, placement.kind()});
      v1::PlacementState& made = *state.add_placements();
      made.set_id(placement.id());
      made.set_entity(entity);
      MatchPlacements(placement.contents(), entity, state);
    }
  }

  // Zero if there is none.
  static uint64_t TakeCandidate(Candidates& candidates, const Candidates::key_type& key) {
    const auto [first, end] = candidates.equal_range(key);
    return first == end ? 0 : candidates.extract(first).mapped();
  }

  Connection& db_;
  const v1::World& world_;
  std::vector<std::string>& changes_;
  std::map<std::string, const v1::Kind*> kinds_;
  std::map<EntityId, std::string> names_;
  std::map<EntityId, EntityId> holders_of_damaged_;
  std::map<EntityId, EntityId> placed_by_;
  // An entity that respawns is found by the Place that made it, and any other by its holder.
  Candidates by_origin_;
  Candidates by_holder_;
};

}  // namespace umwelt
