// What last ran a beat ago is in no cache. Fetching it all ahead overlaps the misses.
#pragma once

#include <cstddef>
#include <vector>

namespace umwelt {

// Does nothing for null.
inline void Prefetch(const void* start, size_t bytes) {
  constexpr size_t kCacheLineBytes = 64;
  for (size_t at = 0; start != nullptr && at < bytes; at += kCacheLineBytes)
    __builtin_prefetch(static_cast<const char*>(start) + at, 1);
}

template <typename T>
void Prefetch(const std::vector<T>& items) {
  Prefetch(items.data(), items.size() * sizeof(T));
}

}  // namespace umwelt
