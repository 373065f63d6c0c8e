// How a Place loads its rows: from the store, or from its saved rows after a fault.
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

// Why a row cannot be loaded. Nothing if it can.
std::optional<std::string> FindDamage(const World& world, const v1::Row& row) {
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
  const bool stored = own != rows.end();
  v1::PlaceState& state = context_.EditOwnState(stored ? Durability::kInMemory : Durability::kHard);
  if (stored) state = own->state().place();
  state.set_instance(context_.shard_lease().instance.key);
  context_.RestoreCells();
  CreateExits(context_);
  BeginAmbience(context_);
  scripting::OnEntered(context_, nullptr);
  for (Entity& exit : context_.entities()) scripting::OnEntered(context_, &exit);

  const bool recent_fault = quarantine_.HasRecentFault(context_.now());
  std::vector<Entity*> roots;
  std::vector<EntityId> dead;
  for (std::vector<v1::Row>& tree : TreesIn(context_.id(), rows)) {
    tree = WithoutDamagedRows(std::move(tree));
    if (tree.empty()) continue;
    const activity::Tree loading{EntityId{tree.front().id()}};
    if (quarantine_.Has(loading)) {
      LeaveUnloaded(tree);
    } else if (tree.front().state().dead()) {
      dead.push_back(loading.root);
    } else {
      if (recent_fault) activity_ = loading;
      roots.push_back(&context_.AddRows(tree));
      // Otherwise the stimuli would be built when the first listener joins, which would be blamed
      // for a fault.
      for (Entity* entity : recent_fault ? TreeOf(*roots.back()) : std::vector<Entity*>())
        context_.lasting().StateOf(*entity);
    }
  }
  for (Entity* root : roots) {
    if (recent_fault) activity_ = activity::Tree{root->id};
    // The builder may have changed the seat's kind since.
    Entity* seat = context_.contents().Find(EntityId{root->state.seat()});
    const bool sits = seat != nullptr && seat->body.role() == v1::Bulk::ROLE_SEAT;
    context_.SeatSilently(*root, sits ? seat : nullptr);
    context_.Activate(*root);
    if (root->player()) travel_.SetConnected(*root, false);
  }
  if (recent_fault) activity_ = activity::Population();
  NoteMissingPlacements(context_);
  for (const EntityId id : dead) DeleteDeadPlacement(context_, id);
  if (!quarantine_.Has(activity::Population())) Populate(context_, false);
  OpenExits(context_);
  borders_.Open();
}

Place::Unfinished Place::TakeUnfinished() {
  return {context_.TakePendingWrites(), collector_.TakeOpen(), committed_, started_};
}

void Place::Resume(const std::vector<v1::Row>& rows, const Unfinished& unfinished) {
  context_.InheritWrites(unfinished.writes);
  collector_.RestoreOpen(unfinished.collections);
  started_ = unfinished.started;
  Load(rows);
  // The rows that the write claimed are already among `rows`.
  if (unfinished.committed) context_.OnCommitted({});
  for (const v1::Row& row : rows) {
    const EntityId id{row.id()};
    // Which rows were dirty is no longer known.
    if (started_ && (id == context_.id() || context_.contents().Find(id) != nullptr))
      context_.MarkDirty(id, Durability::kSoft);
  }
  catching_up_ = true;
  context_.AfterCommits([this] { catching_up_ = false; });
}

// Takes a whole tree, since a row must go wherever its holder goes.
void Place::LeaveUnloaded(const std::vector<v1::Row>& tree) {
  for (const v1::Row& row : tree) {
    context_.MarkDirty(EntityId{row.id()}, Durability::kInMemory);
    context_.AddEffect(effect::StopActors{EntityId{row.id()}});
  }
  const bool intact = std::ranges::none_of(
      tree, [&](const v1::Row& row) { return FindDamage(context_.world(), row).has_value(); });
  if (started_ && intact) context_.Commit({.puts = tree});
}

// A damaged row keeps its holder in the store, but is never written. So it stays in the shard where
// it was found, and each claim of its holder finds it again, until a repair moves it.
std::vector<v1::Row> Place::WithoutDamagedRows(std::vector<v1::Row> tree) {
  std::vector<v1::Row> intact;
  std::vector<v1::Row> aside;
  std::set<uint64_t> aside_ids;
  for (v1::Row& row : tree) {
    if (aside_ids.contains(row.parent())) {
      aside_ids.insert(row.id());
    } else if (const std::optional<std::string> damage = FindDamage(context_.world(), row)) {
      aside_ids.insert(row.id());
      context_.ReportFault({context_.definition().key(), EntityId{row.id()}, kSetAside,
                            fmt::format("entity {} has {}", row.id(), *damage)});
    }
    (aside_ids.contains(row.id()) ? aside : intact).push_back(std::move(row));
  }
  if (!aside.empty()) LeaveUnloaded(aside);
  return intact;
}

}  // namespace umwelt
