// Completes rows with the state that entities' own actors keep.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// The state that a frozen entity's actors return.
struct CollectedState {
  EntityId id = EntityId::kNone;
  // An encoded InnerState.
  std::string inner;
  v1::CommandLog log;
};

class StateCollector {
 public:
  using Done = std::function<void(std::vector<v1::Row>)>;

  struct Collection {
    std::vector<v1::Row> rows;
    std::map<EntityId, size_t> awaited;
    Done done;
  };

  explicit StateCollector(PlaceContext& place) : place_(place) {}

  // Freezes the actors of these rows for good. Calls `done` when all have answered, which may be
  // now.
  void Collect(std::vector<v1::Row> rows, Done done);
  void Collected(const CollectedState& collected);

  bool idle() const { return open_.empty(); }
  // The state of the first row of each collection that is open.
  std::vector<const v1::EntityState*> Roots() const;

  // Call when a turn has ended without an exception.
  void EndTurn() { open_before_ = open_.size(); }
  // After a turn that threw and collected nothing: the collections that were open before it, for
  // the restarted Place's StateCollector.
  std::list<Collection> TakeOpen();
  void RestoreOpen(std::list<Collection> open) { open_ = std::move(open); }

 private:
  PlaceContext& place_;
  std::list<Collection> open_;
  size_t open_before_ = 0;
};

}  // namespace umwelt
