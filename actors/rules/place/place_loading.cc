// How a Place takes in its rows: from the store, or from its snapshot after a fault.
#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/place/context/ambience.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/place/life/life.h"
#include "actors/rules/place/exits/relay_ends.h"
#include "actors/rules/place/place.h"
#include "actors/rules/place/life/population.h"
#include "actors/rules/scripting/reactions.h"

namespace umwelt {
namespace {

// Why a row cannot be brought to life. Nothing if it can.
std::optional<std::string> DamageTo(const World& world, const v1::Row& row) {
  const v1::EntityState& state = row.state();
  if (!row.has_state()) return "a state that cannot be decoded";
  if (world.FindKind(state.kind()) == nullptr)
    return fmt::format(R"(the kind "{}", which the world does not have)", state.kind());
  if (!state.inner().empty() && !v1::InnerState().ParseFromString(state.inner()))
    return "an inner state that cannot be decoded";
  return std::nullopt;
}

}  // namespace

void Place::Load(const std::vector<v1::Row>& rows) {
  const auto own = std::ranges::find(rows, Raw(site_.id), &v1::Row::id);
  if (own != rows.end()) {
    site_.state = own->state().place();
  } else {
    site_.ledger.Touch(site_.id, Durability::kHard);
  }
  HangDoors(site_);
  BeginAmbience(site_);
  scripting::Welcome(site_, nullptr);
  for (auto& [visit, face] : site_.contents.all()) scripting::Welcome(site_, &face);

  const bool cautious = quarantine_.cautious(site_.now);
  std::vector<Entity*> roots;
  std::vector<EntityId> dead;
  for (std::vector<v1::Row>& tree : TreesIn(site_.id, rows)) {
    tree = SetAsideDamaged(std::move(tree));
    if (tree.empty()) continue;
    const suspect::Tree admitting{EntityId{tree.front().id()}};
    if (quarantine_.Has(admitting)) {
      SetAside(tree);
    } else if (tree.front().state().dead()) {
      dead.push_back(admitting.root);
    } else {
      if (cautious) suspect_ = admitting;
      roots.push_back(&site_.Admit(tree));
      // Otherwise it would be described when the first listener joins, who would get the blame.
      for (Entity* entity : cautious ? TreeOf(*roots.back()) : std::vector<Entity*>())
        site_.scenery.StateOf(*entity);
    }
  }
  for (Entity* root : roots) {
    if (cautious) suspect_ = suspect::Tree{root->id};
    // The builder may have made it no seat since.
    Entity* seat = site_.contents.Find(EntityId{root->state.seat()});
    const bool sits = seat != nullptr && seat->body.role() == v1::Bulk::ROLE_SEAT;
    site_.contents.Seat(*root, sits ? seat : nullptr);
    site_.Awaken(*root);
    site_.Join(*root);
    if (root->player()) travel_.Attend(*root, false);
  }
  if (cautious) suspect_ = suspect::Population();
  TakeStock(site_);
  for (const EntityId id : dead) Bury(site_, id);
  if (!quarantine_.Has(suspect::Population())) Populate(site_, false);
  OpenExits(site_);
}

Place::Unfinished Place::TakeUnfinished() {
  return {site_.ledger.TakeAwaited(), collector_.TakeOpen(), committed_, started_};
}

void Place::Resume(const std::vector<v1::Row>& rows, const Unfinished& unfinished) {
  site_.ledger.Inherit(unfinished.writes);
  collector_.Inherit(unfinished.collections);
  started_ = unfinished.started;
  Load(rows);
  // What that write claimed is among the rows.
  if (unfinished.committed) site_.ledger.Committed({});
  for (const v1::Row& row : rows) {
    const EntityId id{row.id()};
    // Which of them the store is behind on has been forgotten.
    if (started_ && (id == site_.id || site_.contents.Find(id) != nullptr))
      site_.ledger.Touch(id, Durability::kSoft);
  }
  catching_up_ = true;
  site_.ledger.AfterCommits([this] { catching_up_ = false; });
}

// All of the tree, since a row must go wherever its holder goes.
void Place::SetAside(const std::vector<v1::Row>& tree) {
  for (const v1::Row& row : tree) {
    site_.ledger.Note(EntityId{row.id()});
    site_.effects.Add(effect::Dismiss{EntityId{row.id()}});
  }
  const bool sound = std::ranges::none_of(
      tree, [&](const v1::Row& row) { return DamageTo(site_.world, row).has_value(); });
  if (started_ && sound) site_.ledger.Commit({.puts = tree});
}

// A damaged row keeps its holder in the store, but is never written. So it stays in the shard where
// it was found, and each claim of its holder finds it again, until a repair has it catch up.
std::vector<v1::Row> Place::SetAsideDamaged(std::vector<v1::Row> tree) {
  std::vector<v1::Row> sound;
  std::vector<v1::Row> aside;
  std::set<uint64_t> aside_ids;
  for (v1::Row& row : tree) {
    if (aside_ids.contains(row.parent())) {
      aside_ids.insert(row.id());
    } else if (const std::optional<std::string> damage = DamageTo(site_.world, row)) {
      aside_ids.insert(row.id());
      site_.effects.faults.push_back({site_.place.key(), EntityId{row.id()}, kSetAside,
                                      fmt::format("entity {} has {}", row.id(), *damage)});
    }
    (aside_ids.contains(row.id()) ? aside : sound).push_back(std::move(row));
  }
  if (!aside.empty()) SetAside(aside);
  return sound;
}

}  // namespace umwelt
