// The operators' HTTP port: /metrics, /healthz, /readyz, and a site for all other paths.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include <absl/status/statusor.h>

#include "services/http/http_message.h"
#include "services/net/address.h"

namespace umwelt {

struct HttpOptions {
  Address listen;
  // PEM files. With both it serves HTTPS, and with neither HTTP.
  std::string tls_cert;
  std::string tls_key;

  // The time from accepting a connection to the end of its request, and the time for the client to
  // read the whole response. A connection has one request.
  std::chrono::milliseconds request_timeout = std::chrono::seconds(10);
  std::chrono::milliseconds response_timeout = std::chrono::seconds(30);
  // Beyond either, the connections of slow clients are closed to make room.
  size_t max_connections = 128;
  size_t max_unsent_bytes = 64 << 20;
};

// Is given only GET and HEAD.
using HttpSite = std::function<HttpResponse(const HttpRequest&)>;

// The destructor waits for running handlers, but never for a client.
class HttpServer {
 public:
  // Threads for the site, which may block. The other paths have their own.
  static constexpr int kThreads = 16;

  // The functions are called on the server's threads, several at a time.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const HttpOptions& options,
                                                           std::function<std::string()> metrics,
                                                           std::function<absl::Status()> readiness,
                                                           HttpSite site = {});
  virtual ~HttpServer() = default;

  // With the port that was chosen, if 0 was asked for.
  virtual const Address& address() const = 0;
};

}  // namespace umwelt
