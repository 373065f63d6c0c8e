#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>

namespace umwelt {

// Lets the many observers of one thing share what they work out alike. It saves work and memory,
// and changes no outcome. Safe to use from any thread. It takes no lock, so two who ask at once may
// both do the work.
template <typename Key, typename Result>
class Memo {
 public:
  static constexpr size_t kMaxEntries = 8;

  Memo() = default;
  // A copy is of a thing about to differ, so it starts empty.
  Memo(const Memo& /*other*/) noexcept {}
  Memo& operator=(const Memo&) = delete;
  ~Memo() {
    for (const Entry* entry = newest_.load(); entry != nullptr;)
      delete std::exchange(entry, entry->older);
  }

  template <typename Make>
  std::shared_ptr<const Result> Get(const Key& key, const Make& make) const {
    for (const Entry* entry = newest_.load(); entry != nullptr; entry = entry->older) {
      if (entry->key == key) return entry->result;
    }
    auto result = std::make_shared<const Result>(make());
    Keep(key, [&] { return result; });
    return result;
  }

  // For results of which several may have one key.
  template <typename Fits>
  const Result* Find(const Key& key, const Fits& fits) const {
    for (const Entry* entry = newest_.load(); entry != nullptr; entry = entry->older) {
      if (entry->key == key && fits(*entry->result)) return entry->result.get();
    }
    return nullptr;
  }
  template <typename Make>
  void Add(const Key& key, const Make& make) const {
    Keep(key, [&] { return std::make_shared<const Result>(make()); });
  }

 private:
  struct Entry {
    Key key;
    std::shared_ptr<const Result> result;
    const Entry* older;
    size_t count;
  };

  template <typename Share>
  void Keep(const Key& key, const Share& share) const {
    const Entry* newest = newest_.load();
    const size_t count = newest != nullptr ? newest->count : 0;
    if (count >= kMaxEntries) return;
    const auto* fresh = new Entry{key, share(), newest, count + 1};
    if (!newest_.compare_exchange_strong(newest, fresh)) delete fresh;
  }

  mutable std::atomic<const Entry*> newest_ = nullptr;
};

}  // namespace umwelt
