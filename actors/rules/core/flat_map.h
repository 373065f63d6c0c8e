// A sorted map in one block of memory, for few entries or for keys that come in rising order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <utility>
#include <vector>

namespace umwelt {

// As std::map, except that adding or erasing an entry moves the others.
template <typename Key, typename Mapped>
class FlatMap {
 public:
  using Entry = std::pair<Key, Mapped>;

  FlatMap() = default;
  FlatMap(std::initializer_list<Entry> entries) : entries_(entries) {
    std::ranges::sort(entries_, {}, &Entry::first);
  }

  auto begin() { return entries_.begin(); }
  auto end() { return entries_.end(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  void reserve(size_t entries) { entries_.reserve(entries); }

  auto find(const Key& key) const {
    const auto at = std::ranges::lower_bound(entries_, key, {}, &Entry::first);
    return at != end() && at->first == key ? at : end();
  }
  bool contains(const Key& key) const { return find(key) != end(); }

  // Leaves any entry with that key as it is.
  Mapped& emplace(const Key& key, Mapped mapped) {
    const auto at = std::ranges::lower_bound(entries_, key, {}, &Entry::first);
    if (at != end() && at->first == key) return at->second;
    return entries_.emplace(at, key, std::move(mapped))->second;
  }
  Mapped& operator[](const Key& key) { return emplace(key, Mapped()); }
  void erase(const Key& key) {
    if (const auto at = find(key); at != end()) entries_.erase(at);
  }

 private:
  std::vector<Entry> entries_;
};

}  // namespace umwelt
