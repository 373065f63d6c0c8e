#include "services/gateway/web/allowed_origins.h"

#include <optional>

#include <absl/strings/ascii.h>
#include <boost/asio/ip/address.hpp>
#include <fmt/format.h>

namespace umwelt {
namespace {

struct SiteOrigin {
  std::string ToString() const { return scheme + "://" + address.ToString(); }

  std::string scheme;
  Address address;
};

// Reads "scheme://host", with or without a port.
std::optional<SiteOrigin> ParseSiteOrigin(const std::string& written) {
  const std::string text = absl::AsciiStrToLower(written);
  const size_t end = text.find("://");
  if (end == std::string::npos || end == 0) return std::nullopt;
  const std::string scheme = text.substr(0, end);
  const std::string authority = text.substr(end + 3);
  if (authority.empty() || authority.starts_with(':')) return std::nullopt;
  absl::StatusOr<Address> address = ParseAddress(authority + (scheme == "https" ? ":443" : ":80"));
  if (!address.ok()) address = ParseAddress(authority);
  if (!address.ok()) return std::nullopt;
  return SiteOrigin{scheme, *address};
}

}  // namespace

absl::StatusOr<AllowedOrigins> AllowedOrigins::Parse(const GatewayOptions& options) {
  AllowedOrigins allowed;
  allowed.tls_ = !options.tls_cert.empty();
  allowed.loopback_ = options.web_listen->IsLoopback();
  for (std::string text : options.web_origins) {
    if (text.ends_with('/')) text.pop_back();
    if (text == "*") {
      allowed.any_ = true;
    } else if (const auto origin = ParseSiteOrigin(text)) {
      allowed.listed_.insert(origin->ToString());
      allowed.listed_hosts_.insert(origin->address.host);
    } else {
      return absl::InvalidArgumentError(fmt::format(
          "the web origin \"{}\" is neither * nor a scheme and a host with no path, such as "
          "https://example.com or http://localhost:5173",
          text));
    }
  }
  return allowed;
}

absl::Status AllowedOrigins::Check(const HttpRequest& request, bool from_trusted_proxy) const {
  const std::string named = request.Header("origin");
  const std::string host = request.Header("host");
  const std::optional<SiteOrigin> origin = ParseSiteOrigin(named);
  if (any_ || (origin && listed_.contains(origin->ToString()))) return absl::OkStatus();
  if (!from_trusted_proxy && MayBeRebound(host)) {
    return absl::PermissionDeniedError(fmt::format(
        "this port is on loopback, and {} is not a name of that; list the site in the node's "
        "--web-origin, or its proxy in --trusted-proxy",
        host));
  }
  if (named.empty()) return absl::OkStatus();
  // With no TLS here, a proxy may still have some.
  if (origin && (origin->scheme == "https" || (origin->scheme == "http" && !tls_))) {
    const auto own = ParseSiteOrigin(origin->scheme + "://" + host);
    if (own && own->address == origin->address) return absl::OkStatus();
  }
  return absl::PermissionDeniedError(fmt::format(
      "pages from {} may not use this port; list that origin in the node's --web-origin", named));
}

// Any site can point its own name at 127.0.0.1, and then passes for this port's origin. That gains
// it nothing if the port is open to the network, and fails if there is a certificate to check.
bool AllowedOrigins::MayBeRebound(const std::string& host_header) const {
  if (!loopback_ || tls_ || host_header.empty()) return false;
  const auto own = ParseSiteOrigin("http://" + host_header);
  if (!own) return true;
  const std::string& host = own->address.host;
  boost::system::error_code is_a_name;
  boost::asio::ip::make_address(host, is_a_name);
  return is_a_name && host != "localhost" && !host.ends_with(".localhost") &&
         !listed_hosts_.contains(host);
}

}  // namespace umwelt
