#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>

namespace umwelt {

// A small lock-free cache, with which the observers of one thing share results that are the same
// for them. It saves work and memory, and changes no outcome. Two threads that ask at once may both
// compute the result.
template <typename Key, typename Result, size_t kMaxEntries = 8>
class Memo {
 public:
  Memo() = default;
  // The owner is copied only in order to change it, so a copy starts empty.
  Memo(const Memo& /*other*/) noexcept {}
  Memo& operator=(const Memo&) = delete;
  ~Memo() {
    for (const Entry* entry = newest_.load(); entry != nullptr;)
      delete std::exchange(entry, entry->older);
  }

  template <typename Make>
  std::shared_ptr<const Result> Get(const Key& key, const Make& make) const {
    if (const Entry* entry = FindEntry(key, [](const Result&) { return true; }))
      return entry->result;
    auto result = std::make_shared<const Result>(make());
    Insert(key, [&] { return result; });
    return result;
  }

  // Find and Add are for keys that may have several results.
  template <typename Predicate>
  const Result* Find(const Key& key, const Predicate& matches) const {
    const Entry* entry = FindEntry(key, matches);
    return entry != nullptr ? entry->result.get() : nullptr;
  }

  template <typename Make>
  void Add(const Key& key, const Make& make) const {
    Insert(key, [&] { return std::make_shared<const Result>(make()); });
  }

 private:
  struct Entry {
    Key key;
    std::shared_ptr<const Result> result;
    const Entry* older;
    size_t count;
  };

  const Entry* FindEntry(const Key& key, const auto& matches) const {
    const Entry* entry = newest_.load();
    while (entry != nullptr && !(entry->key == key && matches(*entry->result)))
      entry = entry->older;
    return entry;
  }

  // Does nothing if the cache is full, or if another thread inserts at the same moment.
  void Insert(const Key& key, const auto& make_result) const {
    const Entry* newest = newest_.load();
    const size_t count = newest != nullptr ? newest->count : 0;
    if (count >= kMaxEntries) return;
    const auto* fresh = new Entry{key, make_result(), newest, count + 1};
    if (!newest_.compare_exchange_strong(newest, fresh)) delete fresh;
  }

  mutable std::atomic<const Entry*> newest_ = nullptr;
};

}  // namespace umwelt
