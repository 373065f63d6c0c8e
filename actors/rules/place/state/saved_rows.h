// A Place's rows as they were at the end of its last whole turn. Unlike the store, it is never
// behind.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

class SavedRows {
 public:
  void Put(const v1::Row& row) { row.SerializeToString(&encoded_[EntityId{row.id()}]); }
  void Erase(EntityId id) { encoded_.erase(id); }

  // By id.
  std::vector<v1::Row> Rows() const;

 private:
  // In this form a row takes a fifth of the memory.
  std::unordered_map<EntityId, std::string> encoded_;
};

// Sorts rows into the trees that stand in a Place, each with its holders first.
std::vector<std::vector<v1::Row>> TreesIn(EntityId place, const std::vector<v1::Row>& rows);

}  // namespace umwelt
