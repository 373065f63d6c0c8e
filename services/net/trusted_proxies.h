// Finds a client's address behind trusted proxies.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>
#include <boost/asio/ip/network_v6.hpp>

namespace umwelt {

// The proxies whose x-forwarded-for header is believed.
class TrustedProxies {
 public:
  // Each is an IP address or a CIDR range.
  static absl::StatusOr<TrustedProxies> Parse(const std::vector<std::string>& ranges);

  // The nearest hop that is not a trusted proxy: an IPv4 address, or an IPv6 /64, since a customer
  // has a whole one. `peer` is as in ServerContext::peer, and `forwarded_for` may be empty.
  std::string Origin(std::string_view peer, std::string_view forwarded_for) const;
  bool TrustsPeer(std::string_view peer) const;

 private:
  bool Trusts(const boost::asio::ip::address_v6& host) const;

  // IPv4 is mapped into IPv6.
  std::vector<boost::asio::ip::network_v6> ranges_;
};

}  // namespace umwelt
