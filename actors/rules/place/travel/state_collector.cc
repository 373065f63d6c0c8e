#include "actors/rules/place/travel/state_collector.h"

#include <algorithm>
#include <utility>

#include "actors/rules/core/command_log.h"

namespace umwelt {

void StateCollector::Collect(std::vector<v1::Row> rows, Done done) {
  std::map<EntityId, size_t> awaited;
  for (size_t index = 0; index < rows.size(); ++index) {
    const v1::EntityState& state = rows[index].state();
    if (state.has_place() || !place_.HasActors(place_.world().kind(state.kind()))) continue;
    awaited[EntityId{rows[index].id()}] = index;
    place_.AddEffect(effect::CollectState{EntityId{rows[index].id()}});
  }
  if (awaited.empty()) {
    done(std::move(rows));
  } else {
    open_.push_back({std::move(rows), std::move(awaited), std::move(done)});
  }
}

std::vector<const v1::EntityState*> StateCollector::Roots() const {
  std::vector<const v1::EntityState*> roots;
  roots.reserve(open_.size());
  for (const Collection& collection : open_) roots.push_back(&collection.rows.front().state());
  return roots;
}

std::list<StateCollector::Collection> StateCollector::TakeOpen() {
  open_.resize(open_before_);
  return std::exchange(open_, {});
}

void StateCollector::Collected(const CollectedState& collected) {
  const auto open = std::ranges::find_if(open_, [&](const Collection& collection) {
    return collection.awaited.contains(collected.id);
  });
  if (open == open_.end()) return;

  v1::EntityState& state =
      *open->rows[open->awaited.extract(collected.id).mapped()].mutable_state();
  state.set_inner(collected.inner);
  // Either log may be newer: the entity answers some commands alone, and has not yet heard of a
  // result that awaits a commit.
  if (collected.log.last_id() >= std::max<uint64_t>(LogOf(state).last_id(), 1))
    EditLogOf(state) = collected.log;
  if (!open->awaited.empty()) return;
  Collection complete = std::move(*open);
  open_.erase(open);
  complete.done(std::move(complete.rows));
}

}  // namespace umwelt
