// One hemisphere's memories, by dotted path.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/core/value.h"

namespace umwelt {

class Memory {
 public:
  // Beyond this many, the one that has gone longest without a change is forgotten.
  static constexpr size_t kMaxEntries = 128;

  // What these three give lasts until the next change.
  const Value* Find(std::string_view path) const;
  std::optional<double> Number(std::string_view path) const;
  // Empty if there is none.
  std::string_view Text(std::string_view path) const;

  void Set(std::string_view path, Value value);
  // Each of these is of the memory at `path`, and of all beneath it.
  void Forget(std::string_view path);
  void CopyFrom(const Memory& other, std::string_view path);

  void Save(google::protobuf::RepeatedPtrField<v1::Property>& out) const;
  // Rises with every change.
  uint64_t version() const { return version_; }

 private:
  struct Entry {
    std::string path;
    Value value;
    uint64_t version;
  };

  // The index of the first that is not before `path`.
  size_t Seek(std::string_view path) const;
  template <typename Predicate>
  void ForgetIf(std::string_view path, const Predicate& doomed);

  // By path. They lie together, since each cycle reads most of them and finds none in a cache.
  std::vector<Entry> entries_;
  uint64_t version_ = 0;
};

}  // namespace umwelt
