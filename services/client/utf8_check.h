// Checks a message's text before it is sent.
#pragma once

#include <memory>

#include <google/protobuf/message_lite.h>
#include <google/protobuf/stubs/logging.h>

namespace umwelt {

// Protobuf encodes a string that is not UTF-8, and leaves the receiver to refuse the whole message.
inline bool HasOnlyUtf8(const google::protobuf::MessageLite& message) {
  const google::protobuf::LogSilencer quiet;
  const std::unique_ptr<google::protobuf::MessageLite> copy(message.New());
  return copy->ParseFromString(message.SerializeAsString());
}

}  // namespace umwelt
