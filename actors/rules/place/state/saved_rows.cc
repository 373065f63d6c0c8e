#include "actors/rules/place/state/saved_rows.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include <fmt/format.h>

namespace umwelt {

std::vector<v1::Row> SavedRows::Rows() const {
  std::vector<v1::Row> rows;
  rows.reserve(encoded_.size());
  for (const auto& [id, encoded] : encoded_) {
    if (!rows.emplace_back().ParseFromString(encoded))
      throw std::runtime_error(fmt::format("entity {} has text that is not UTF-8", Raw(id)));
  }
  std::ranges::sort(rows, {}, &v1::Row::id);
  return rows;
}

std::vector<std::vector<v1::Row>> TreesIn(EntityId place, const std::vector<v1::Row>& rows) {
  std::multimap<uint64_t, const v1::Row*> by_parent;
  for (const v1::Row& row : rows) by_parent.emplace(row.parent(), &row);
  std::vector<std::vector<v1::Row>> trees;
  for (auto [root, end] = by_parent.equal_range(Raw(place)); root != end; ++root) {
    std::vector<v1::Row>& tree = trees.emplace_back(1, *root->second);
    for (size_t next = 0; next < tree.size(); ++next) {
      for (auto [held, last] = by_parent.equal_range(tree[next].id()); held != last; ++held) {
        tree.push_back(*held->second);
      }
    }
  }
  return trees;
}

}  // namespace umwelt
