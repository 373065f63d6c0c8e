// One hemisphere's memories, by dotted path.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "actors/rules/value.h"

namespace umwelt {

class Memory {
 public:
  // Beyond this many, the one that has gone longest without a change is forgotten.
  static constexpr size_t kMaxEntries = 128;

  const Value* Find(std::string_view path) const;
  std::optional<double> Number(std::string_view path) const;
  // Empty if there is none.
  std::string_view Text(std::string_view path) const;

  void Set(std::string_view path, const Value& value);
  // Each of these is of the memory at `path`, and of all beneath it.
  void Forget(std::string_view path);
  void CopyFrom(const Memory& other, std::string_view path);

  void Save(google::protobuf::RepeatedPtrField<v1::Property>& out) const;
  // Rises with every change.
  uint64_t version() const { return version_; }

 private:
  struct Engram {
    Value value;
    uint64_t version;
  };

  template <typename Doomed>
  void ForgetIf(std::string_view path, const Doomed& doomed);

  std::map<std::string, Engram, std::less<>> entries_;
  uint64_t version_ = 0;
};

}  // namespace umwelt
