// Where a node listens.
#pragma once

#include <cstdint>
#include <string>

#include <absl/status/statusor.h>

namespace umwelt {

struct Address {
  // A name or a number. An IPv6 number has no brackets here.
  std::string host;
  // To a listener, 0 means any that is free.
  uint16_t port = 0;

  // In the form that ParseAddress and gRPC read.
  std::string ToString() const;

  bool operator==(const Address&) const = default;
};

// Reads host:port or [v6]:port. With no host, as in ":7700" or "7700", it is 127.0.0.1.
absl::StatusOr<Address> ParseAddress(const std::string& text);

// This machine's.
std::string HostName();

}  // namespace umwelt
