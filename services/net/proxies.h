// Tells where a call comes from.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

namespace umwelt {

// The proxies whose word on a client's address is believed.
class Proxies {
 public:
  // Each is an IP address or a CIDR range.
  static absl::StatusOr<Proxies> Parse(const std::vector<std::string>& ranges);

  // The nearest hop that is no trusted proxy: an IPv4 address, or an IPv6 /64, since one customer
  // has a whole one. `peer` is as gRPC gives it, and `forwarded_for` is the header, or empty.
  std::string Origin(std::string_view peer, std::string_view forwarded_for) const;
  bool TrustsPeer(std::string_view peer) const;

 private:
  // IPv4 is mapped into IPv6.
  using Ip = std::array<uint8_t, 16>;
  struct Range {
    Ip base;
    int bits;
  };

  static std::optional<Ip> ParseIp(std::string_view text);
  static std::optional<Ip> ParseHop(std::string_view text);
  static std::optional<Ip> ParsePeer(std::string_view peer);
  static std::string Name(const Ip& ip);
  bool Trusts(const Ip& ip) const;

  std::vector<Range> ranges_;
};

}  // namespace umwelt
