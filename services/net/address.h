// A host and a port.
#pragma once

#include <cstdint>
#include <string>

#include <absl/status/statusor.h>

namespace umwelt {

struct Address {
  // A name or an IP address. IPv6 has no brackets here.
  std::string host;
  // To a listener, 0 means any free port.
  uint16_t port = 0;

  // In the form that ParseAddress and gRPC read.
  std::string ToString() const;
  bool IsLoopback() const;

  bool operator==(const Address&) const = default;
};

// Reads host:port or [v6]:port. With no host, as in ":7700" or "7700", it is 127.0.0.1.
absl::StatusOr<Address> ParseAddress(const std::string& text);

// This machine's name.
std::string HostName();

}  // namespace umwelt
