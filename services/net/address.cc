#include "services/net/address.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <string_view>

#include <boost/asio/ip/address.hpp>
#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

bool IsHostName(std::string_view host) {
  return std::ranges::all_of(
      host, [](unsigned char c) { return std::isalnum(c) || c == '.' || c == '-' || c == '_'; });
}

bool IsIpv6(std::string_view host) {
  boost::system::error_code error;
  boost::asio::ip::make_address_v6(std::string(host), error);
  return !error;
}

}  // namespace

std::string Address::ToString() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

bool Address::IsLoopback() const {
  boost::system::error_code not_an_ip;
  return host == "localhost" || boost::asio::ip::make_address(host, not_an_ip).is_loopback();
}

absl::StatusOr<Address> ParseAddress(const std::string& text) {
  const auto refuse = [&](std::string_view why) {
    return absl::InvalidArgumentError(
        fmt::format("\"{}\" is not an address: {}; write it like 127.0.0.1:7700 or [::1]:7700",
                    Sanitize(text), why));
  };
  const std::string_view whole = Trim(text);
  if (whole.find("://") != std::string_view::npos) return refuse("it is a URL");

  const size_t colon = whole.rfind(':');
  const bool bare = colon == std::string_view::npos;
  std::string_view host = bare ? "" : whole.substr(0, colon);
  const std::string_view digits = bare ? whole : whole.substr(colon + 1);

  uint16_t port = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
  const bool numeric = !digits.empty() && end == digits.end();
  if (digits.empty() || whole.ends_with(']') || (bare && !numeric)) return refuse("it has no port");
  if (!numeric || error != std::errc()) return refuse("the port must be a number from 0 to 65535");

  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
    if (!IsIpv6(host)) return refuse("brackets must hold an IPv6 address");
  } else if (host.find(':') != std::string_view::npos) {
    return refuse("an IPv6 address needs brackets");
  } else if (!IsHostName(host)) {
    return refuse("the host is neither a name nor a number");
  }
  return Address{.host = std::string(host.empty() ? "127.0.0.1" : host), .port = port};
}

std::string HostName() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "node";
}

}  // namespace umwelt
