#include "services/net/proxies.h"

#include <arpa/inet.h>

#include <algorithm>

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

constexpr int kIpv4Bits = 32;
constexpr int kIpv6Bits = 128;
constexpr int kCustomerBits = 64;
constexpr std::array<uint8_t, 12> kIpv4Prefix = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

std::array<uint8_t, 16> FirstBits(std::array<uint8_t, 16> ip, int bits) {
  for (uint8_t& byte : ip) {
    byte &= static_cast<uint8_t>(0xff00 >> std::clamp(bits, 0, 8));
    bits -= 8;
  }
  return ip;
}

}  // namespace

absl::StatusOr<Proxies> Proxies::Parse(const std::vector<std::string>& ranges) {
  Proxies proxies;
  for (const std::string& text : ranges) {
    const size_t slash = text.find('/');
    const std::optional<Ip> base = ParseIp(Trim(text.substr(0, slash)));
    const int width = text.find(':') == std::string::npos ? kIpv4Bits : kIpv6Bits;
    int bits = width;
    const bool whole =
        slash == std::string::npos || absl::SimpleAtoi(text.substr(slash + 1), &bits);
    if (!base || !whole || bits < 0 || bits > width) {
      return absl::InvalidArgumentError(fmt::format(
          "the trusted proxy \"{}\" is neither an IP address nor a range such as 10.0.0.0/8",
          text));
    }
    bits += kIpv6Bits - width;
    proxies.ranges_.push_back({FirstBits(*base, bits), bits});
  }
  return proxies;
}

std::string Proxies::Origin(std::string_view peer, std::string_view forwarded_for) const {
  std::optional<Ip> nearest = ParsePeer(peer);
  if (!nearest) return "unknown";
  // Each proxy appends the address that it saw, so all before the first stranger's may be forged.
  while (Trusts(*nearest) && !forwarded_for.empty()) {
    const size_t comma = forwarded_for.rfind(',');
    const std::optional<Ip> hop = ParseHop(Trim(forwarded_for.substr(comma + 1)));
    if (!hop) break;
    nearest = hop;
    forwarded_for = forwarded_for.substr(0, comma == std::string_view::npos ? 0 : comma);
  }
  return Name(*nearest);
}

bool Proxies::TrustsPeer(std::string_view peer) const {
  const std::optional<Ip> ip = ParsePeer(peer);
  return ip && Trusts(*ip);
}

std::optional<Proxies::Ip> Proxies::ParseIp(std::string_view text) {
  const std::string terminated(text);
  Ip ip{};
  if (inet_pton(AF_INET6, terminated.c_str(), ip.data()) == 1) return ip;
  std::ranges::copy(kIpv4Prefix, ip.begin());
  if (inet_pton(AF_INET, terminated.c_str(), &ip[kIpv4Prefix.size()]) == 1) return ip;
  return std::nullopt;
}

// An address that may have a port, or a zone.
std::optional<Proxies::Ip> Proxies::ParseHop(std::string_view text) {
  if (text.starts_with('[')) return ParseIp(text.substr(1, text.find_first_of("%]") - 1));
  if (std::ranges::count(text, ':') == 1) return ParseIp(text.substr(0, text.find(':')));
  return ParseIp(text);
}

// It is a URI: "ipv4:10.0.0.1:4000", or "ipv6:%5B::1%5D:4000".
std::optional<Proxies::Ip> Proxies::ParsePeer(std::string_view peer) {
  return ParseHop(absl::StrReplaceAll(std::string(peer.substr(peer.find(':') + 1)),
                                      {{"%5B", "["}, {"%5D", "]"}}));
}

std::string Proxies::Name(const Ip& ip) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  if (std::equal(kIpv4Prefix.begin(), kIpv4Prefix.end(), ip.begin())) {
    return inet_ntop(AF_INET, &ip[kIpv4Prefix.size()], text.data(), text.size());
  }
  inet_ntop(AF_INET6, FirstBits(ip, kCustomerBits).data(), text.data(), text.size());
  return fmt::format("{}/{}", text.data(), kCustomerBits);
}

bool Proxies::Trusts(const Ip& ip) const {
  return std::ranges::any_of(
      ranges_, [&](const Range& range) { return FirstBits(ip, range.bits) == range.base; });
}

}  // namespace umwelt
