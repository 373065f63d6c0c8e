// Which sites' pages may use the web port.
#pragma once

#include <set>
#include <string>

#include <absl/status/statusor.h>

#include "services/gateway/config/options.h"
#include "services/http/http_message.h"

namespace umwelt {

// The port's own origin is always allowed, and so is a client that names none, as it is no page.
class AllowedOrigins {
 public:
  // From `web_origins`, `web_listen` and whether there is TLS.
  static absl::StatusOr<AllowedOrigins> Parse(const GatewayOptions& options);

  // PERMISSION_DENIED says how to allow it.
  absl::Status Check(const HttpRequest& request, bool from_trusted_proxy) const;

 private:
  bool MayBeRebound(const std::string& host_header) const;

  bool any_ = false;
  // As "https://example.com:443".
  std::set<std::string> listed_;
  std::set<std::string> listed_hosts_;
  bool tls_ = false;
  bool loopback_ = false;
};

}  // namespace umwelt
