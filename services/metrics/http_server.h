// A node's HTTP port: /metrics, /healthz, /readyz, and a site for all other paths.
#pragma once

#include <functional>
#include <map>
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

// A GET or a HEAD.
struct HttpRequest {
  std::string path;
  // Decoded.
  std::multimap<std::string, std::string> query;
  std::string authorization;
  std::string peer;
};

struct HttpResponse {
  int status = 200;
  std::string type;
  std::string body;
  std::map<std::string, std::string> headers;
};

using HttpSite = std::function<HttpResponse(const HttpRequest&)>;

// Serves until it is destroyed.
class HttpServer {
 public:
  // A request has one to itself. A site that blocks must leave some for the other paths.
  static constexpr int kThreads = 16;

  // The functions are called on the server's threads, several at a time.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const HttpOptions& options,
                                                           std::function<std::string()> metrics,
                                                           std::function<absl::Status()> readiness,
                                                           HttpSite site = {});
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
