#include "services/net/trusted_proxies.h"

#include <algorithm>
#include <optional>

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <boost/asio/ip/address.hpp>
#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

namespace ip = boost::asio::ip;

constexpr int kIpv4Bits = 32;
constexpr int kIpv6Bits = 128;
constexpr int kIpv6CustomerBits = 64;

// Maps IPv4 into IPv6, and refuses a zone.
std::optional<ip::address_v6> ParseIp(std::string_view text) {
  boost::system::error_code error;
  const ip::address host = ip::make_address(std::string(text), error);
  if (error || text.find('%') != std::string_view::npos) return std::nullopt;
  return host.is_v4() ? ip::make_address_v6(ip::v4_mapped, host.to_v4()) : host.to_v6();
}

// An address that may have a port, or a zone.
std::optional<ip::address_v6> ParseHop(std::string_view text) {
  if (text.starts_with('[')) return ParseIp(text.substr(1, text.find_first_of("%]") - 1));
  if (std::ranges::count(text, ':') == 1) return ParseIp(text.substr(0, text.find(':')));
  return ParseIp(text);
}

// See PeerUri.
std::optional<ip::address_v6> ParsePeer(std::string_view peer) {
  return ParseHop(absl::StrReplaceAll(std::string(peer.substr(peer.find(':') + 1)),
                                      {{"%5B", "["}, {"%5D", "]"}}));
}

}  // namespace

absl::StatusOr<TrustedProxies> TrustedProxies::Parse(const std::vector<std::string>& ranges) {
  TrustedProxies proxies;
  for (const std::string& text : ranges) {
    // Not by make_network_v4 and _v6, which refuse a lone address and blanks.
    const size_t slash = text.find('/');
    const auto base = ParseIp(Trim(text.substr(0, slash)));
    const int width = text.find(':') == std::string::npos ? kIpv4Bits : kIpv6Bits;
    int bits = width;
    const bool numeric =
        slash == std::string::npos || absl::SimpleAtoi(text.substr(slash + 1), &bits);
    if (!base || !numeric || bits < 0 || bits > width) {
      return absl::InvalidArgumentError(fmt::format(
          "the trusted proxy \"{}\" is neither an IP address nor a range such as 10.0.0.0/8",
          text));
    }
    proxies.ranges_.emplace_back(*base, bits + kIpv6Bits - width);
  }
  return proxies;
}

std::string TrustedProxies::Origin(std::string_view peer, std::string_view forwarded_for) const {
  auto nearest = ParsePeer(peer);
  if (!nearest) return "unknown";
  // Each proxy appends the address that it saw, so all left of the last untrusted one may be
  // forged.
  while (Trusts(*nearest) && !forwarded_for.empty()) {
    const size_t comma = forwarded_for.rfind(',');
    const auto hop = ParseHop(Trim(forwarded_for.substr(comma + 1)));
    if (!hop) break;
    nearest = hop;
    forwarded_for = forwarded_for.substr(0, comma == std::string_view::npos ? 0 : comma);
  }
  if (nearest->is_v4_mapped()) return ip::make_address_v4(ip::v4_mapped, *nearest).to_string();
  return ip::network_v6(*nearest, kIpv6CustomerBits).canonical().to_string();
}

bool TrustedProxies::TrustsPeer(std::string_view peer) const {
  const auto host = ParsePeer(peer);
  return host && Trusts(*host);
}

bool TrustedProxies::Trusts(const ip::address_v6& host) const {
  return std::ranges::any_of(ranges_, [&](const ip::network_v6& range) {
    return ip::network_v6(host, range.prefix_length()).network() == range.network();
  });
}

}  // namespace umwelt
