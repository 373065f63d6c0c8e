// A Place's rows as of the end of its last completed turn, from which it restarts after a fault.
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
  // Serialized, a row takes a fifth of the memory.
  std::unordered_map<EntityId, std::string> encoded_;
};

// Groups rows into one tree for each entity that is directly in the Place, holders first.
std::vector<std::vector<v1::Row>> TreesIn(EntityId place, const std::vector<v1::Row>& rows);

}  // namespace umwelt
