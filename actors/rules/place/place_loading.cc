// How a Place takes in its rows: from the store, or from its snapshot after a fault.
#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/place/context/ambience.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/place/exits/relay_ends.h"
#include "actors/rules/place/life/life.h"
#include "actors/rules/place/life/population.h"
#include "actors/rules/place/place.h"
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
  const auto own = std::ranges::find(rows, Raw(context_.id()), &v1::Row::id);
  if (own != rows.end()) {
    context_.own_state() = own->state().place();
  } else {
    context_.writes().MarkDirty(context_.id(), Durability::kHard);
  }
  CreateExits(context_);
  BeginAmbience(context_);
  scripting::OnEntered(context_, nullptr);
  for (auto& [visit, face] : context_.contents().all()) scripting::OnEntered(context_, &face);

  const bool cautious = quarantine_.cautious(context_.now());
  std::vector<Entity*> roots;
  std::vector<EntityId> dead;
  for (std::vector<v1::Row>& tree : TreesIn(context_.id(), rows)) {
    tree = SetAsideDamaged(std::move(tree));
    if (tree.empty()) continue;
    const suspect::Tree admitting{EntityId{tree.front().id()}};
    if (quarantine_.Has(admitting)) {
      SetAside(tree);
    } else if (tree.front().state().dead()) {
      dead.push_back(admitting.root);
    } else {
      if (cautious) suspect_ = admitting;
      roots.push_back(&context_.AddRows(tree));
      // Otherwise it would be described when the first listener joins, who would get the blame.
      for (Entity* entity : cautious ? TreeOf(*roots.back()) : std::vector<Entity*>())
        context_.lasting().StateOf(*entity);
    }
  }
  for (Entity* root : roots) {
    if (cautious) suspect_ = suspect::Tree{root->id};
    // The builder may have made it no seat since.
    Entity* seat = context_.contents().Find(EntityId{root->state.seat()});
    const bool sits = seat != nullptr && seat->body.role() == v1::Bulk::ROLE_SEAT;
    context_.contents().Seat(*root, sits ? seat : nullptr);
    context_.StartActors(*root);
    context_.Join(*root);
    if (root->player()) travel_.SetConnected(*root, false);
  }
  if (cautious) suspect_ = suspect::Population();
  NoteMissingPlacements(context_);
  for (const EntityId id : dead) DeleteDeadPlacement(context_, id);
  if (!quarantine_.Has(suspect::Population())) Populate(context_, false);
  OpenExits(context_);
}

Place::Unfinished Place::TakeUnfinished() {
  return {context_.writes().TakePending(), collector_.TakeOpen(), committed_, started_};
}

void Place::Resume(const std::vector<v1::Row>& rows, const Unfinished& unfinished) {
  context_.writes().Inherit(unfinished.writes);
  collector_.Inherit(unfinished.collections);
  started_ = unfinished.started;
  Load(rows);
  // What that write claimed is among the rows.
  if (unfinished.committed) context_.writes().Committed({});
  for (const v1::Row& row : rows) {
    const EntityId id{row.id()};
    // Which of them the store is behind on has been forgotten.
    if (started_ && (id == context_.id() || context_.contents().Find(id) != nullptr))
      context_.writes().MarkDirty(id, Durability::kSoft);
  }
  catching_up_ = true;
  context_.writes().AfterCommits([this] { catching_up_ = false; });
}

// All of the tree, since a row must go wherever its holder goes.
void Place::SetAside(const std::vector<v1::Row>& tree) {
  for (const v1::Row& row : tree) {
    context_.writes().NoteChange(EntityId{row.id()});
    context_.effects().Add(effect::StopActors{EntityId{row.id()}});
  }
  const bool sound = std::ranges::none_of(
      tree, [&](const v1::Row& row) { return DamageTo(context_.world(), row).has_value(); });
  if (started_ && sound) context_.writes().Commit({.puts = tree});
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
    } else if (const std::optional<std::string> damage = DamageTo(context_.world(), row)) {
      aside_ids.insert(row.id());
      context_.effects().faults.push_back({context_.definition().key(), EntityId{row.id()},
                                           kSetAside,
                                           fmt::format("entity {} has {}", row.id(), *damage)});
    }
    (aside_ids.contains(row.id()) ? aside : sound).push_back(std::move(row));
  }
  if (!aside.empty()) SetAside(aside);
  return sound;
}

}  // namespace umwelt
