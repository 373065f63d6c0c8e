// Reads a few fields of a protobuf message without building it. Bots read 250,000 percepts a second
// on the server's own cores. A line of speech takes 80 ns this way, 200 ns if parsed into a message
// that has only those fields, and 510 ns as a v1::Percept on an arena.
#pragma once

#include <cstdint>
#include <string_view>

#include <google/protobuf/io/coded_stream.h>

namespace umwelt::load {

struct EncodedField {
  int number = 0;
  // Of an integer or a bool, or the bits of a float.
  uint64_t value = 0;
  // Of a string or a message.
  std::string_view bytes;
};

// Calls `visit` with each field. It stops at anything malformed.
template <typename Visit>
void ForEachField(std::string_view message, const Visit& visit) {
  enum WireType { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(message.data()),
                                               static_cast<int>(message.size()));
  while (const uint32_t tag = input.ReadTag()) {
    EncodedField field = {.number = static_cast<int>(tag >> 3)};
    const uint32_t type = tag & 7;
    uint32_t fixed32 = 0;
    int size = 0;
    const bool valid =
        (type == kDelimited && input.ReadVarintSizeAsInt(&size) && input.Skip(size)) ||
        (type == kVarint && input.ReadVarint64(&field.value)) ||
        (type == kFixed64 && input.ReadLittleEndian64(&field.value)) ||
        (type == kFixed32 && input.ReadLittleEndian32(&fixed32));
    if (!valid) return;
    field.value |= fixed32;
    field.bytes = message.substr(input.CurrentPosition() - size, size);
    visit(field);
  }
}

template <typename Message>
Message Decode(std::string_view bytes) {
  Message message;
  message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  return message;
}

}  // namespace umwelt::load
