// Walks an encoded protobuf message without building it. Bots read a quarter of a million percepts
// a second on the server's own cores, and want three fields of each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace umwelt::load {

class Fields {
 public:
  explicit Fields(std::string_view message) : rest_(message) {}

  // False at the end, and at anything malformed.
  bool Next() {
    uint64_t tag = 0;
    if (!ReadVarint(tag)) return false;
    number_ = static_cast<int>(tag >> 3);
    bytes_ = {};
    uint64_t size = 0;
    switch (tag & 7) {
      case kVarint:
        return ReadVarint(size);
      case kFixed64:
        return Take(8);
      case kDelimited:
        return ReadVarint(size) && Take(size);
      case kFixed32:
        return Take(4);
      default:
        return false;
    }
  }

  int number() const { return number_; }
  // Of a string or a message.
  std::string_view bytes() const { return bytes_; }
  // Of a float or a fixed64, on a little-endian machine.
  template <typename Number>
  Number fixed() const {
    Number value{};
    if (bytes_.size() == sizeof value) std::memcpy(&value, bytes_.data(), bytes_.size());
    return value;
  }

  template <typename Message>
  Message As() const {
    Message message;
    message.ParseFromArray(bytes_.data(), static_cast<int>(bytes_.size()));
    return message;
  }

 private:
  enum WireType { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

  bool ReadVarint(uint64_t& value) {
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return true;
    }
    return false;
  }

  bool Take(size_t size) {
    if (size > rest_.size()) return false;
    bytes_ = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return true;
  }

  std::string_view rest_;
  int number_ = 0;
  std::string_view bytes_;
};

}  // namespace umwelt::load
