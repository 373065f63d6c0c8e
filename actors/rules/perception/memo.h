#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace umwelt {

// Lets the many observers of one thing share what they work out alike. It saves work and memory,
// and changes no outcome. Safe to use from any thread.
template <typename Key, typename Result>
class Memo {
 public:
  Memo() = default;
  // A copy is of a thing about to differ, so it starts empty.
  Memo(const Memo& /*other*/) noexcept {}
  Memo& operator=(const Memo&) = delete;

  template <typename Make>
  std::shared_ptr<const Result> Get(const Key& key, Make make) const {
    const std::scoped_lock lock(mutex_);
    for (const auto& [known, result] : entries_) {
      if (known == key) return result;
    }
    auto result = std::make_shared<const Result>(make());
    if (entries_.size() < kMaxEntries) entries_.emplace_back(key, result);
    return result;
  }

 private:
  static constexpr size_t kMaxEntries = 8;

  mutable std::mutex mutex_;
  mutable std::vector<std::pair<Key, std::shared_ptr<const Result>>> entries_;
};

}  // namespace umwelt
