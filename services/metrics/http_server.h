// A node's HTTP port: /metrics, /healthz and /readyz.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include <absl/status/statusor.h>

#include "services/metrics/address.h"

namespace httplib {
class Server;
}  // namespace httplib

namespace umwelt {

struct HttpOptions {
  Address listen;
  // PEM files. With both it serves HTTPS, and with neither HTTP.
  std::string tls_cert;
  std::string tls_key;
};

// Serves until it is destroyed.
class HttpServer {
 public:
  // The functions are called on the server's threads, several at a time.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const HttpOptions& options,
                                                           std::function<std::string()> metrics,
                                                           std::function<absl::Status()> readiness);
  ~HttpServer();

  // With the port that was chosen, if 0 was asked for.
  const Address& address() const { return address_; }

 private:
  HttpServer(std::unique_ptr<httplib::Server> server, Address address);

  std::unique_ptr<httplib::Server> server_;
  Address address_;
  std::thread listener_;
};

}  // namespace umwelt
