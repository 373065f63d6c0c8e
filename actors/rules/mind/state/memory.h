// One hemisphere's memories, by dotted path.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/core/prefetch.h"
#include "actors/rules/core/value.h"

namespace umwelt {

class Memory {
 public:
  // Beyond this many, the one that has gone longest without a change is forgotten.
  static constexpr size_t kMaxEntries = 128;

  // The results of these three are valid until the next change.
  const Value* Find(std::string_view path) const;
  std::optional<double> Number(std::string_view path) const;
  // Empty if there is none.
  std::string_view Text(std::string_view path) const;

  void Set(std::string_view path, Value value);
  // These apply to the memory at `path`, and to all beneath it.
  void Forget(std::string_view path) { CopyFrom(Memory(), path); }
  void CopyFrom(const Memory& other, std::string_view path);

  void FetchAhead() const { Prefetch(entries_); }

  void Save(google::protobuf::RepeatedPtrField<v1::Property>& out) const;
  // Rises with every change.
  uint64_t version() const { return version_; }

 private:
  struct Entry {
    std::string path;
    Value value;
    uint64_t version;
  };

  // Sorted by path. They are contiguous, since each cycle reads most of them with a cold cache.
  std::vector<Entry> entries_;
  uint64_t version_ = 0;
};

}  // namespace umwelt
