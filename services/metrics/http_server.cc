#include "services/metrics/http_server.h"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <system_error>

#include <fmt/format.h>
#include <httplib.h>

namespace umwelt {
namespace {

// How long a silent client keeps a thread, and so how long it can delay a stop.
constexpr time_t kHttpPatienceSeconds = 1;
constexpr const char* kPlainText = "text/plain; charset=utf-8";
constexpr const char* kPrometheusText = "text/plain; version=0.0.4; charset=utf-8";

absl::StatusOr<std::unique_ptr<httplib::Server>> NewHttpServer(const HttpOptions& options) {
  if (options.tls_cert.empty() != options.tls_key.empty()) {
    return absl::InvalidArgumentError("TLS needs both a certificate and its key");
  }
  if (options.tls_cert.empty()) return std::make_unique<httplib::Server>();
  for (const std::string& file : {options.tls_cert, options.tls_key}) {
    if (access(file.c_str(), R_OK) == 0) continue;
    return absl::InvalidArgumentError(
        fmt::format("cannot read {}: {}", file, std::generic_category().message(errno)));
  }
  auto server =
      std::make_unique<httplib::SSLServer>(options.tls_cert.c_str(), options.tls_key.c_str());
  if (server->is_valid()) return server;
  return absl::InvalidArgumentError(fmt::format("{} and {} are not a PEM certificate and its key",
                                                options.tls_cert, options.tls_key));
}

void ConfigureHttp(httplib::Server& server) {
  server.new_task_queue = [] { return new httplib::ThreadPool(HttpServer::kThreads); };
  // In place of the library's SO_REUSEPORT, with which a second node would share the port silently.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  });
  // A connection has a thread to itself, so none is kept open between requests.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(kHttpPatienceSeconds);
  server.set_read_timeout(kHttpPatienceSeconds);
  server.set_write_timeout(kHttpPatienceSeconds);
  // Before routing, which would read a body of any size into memory.
  server.set_pre_routing_handler([](const httplib::Request& request, httplib::Response& response) {
    if (request.method == "GET" || request.method == "HEAD") {
      return httplib::Server::HandlerResponse::Unhandled;
    }
    response.status = 405;
    response.set_header("Allow", "GET, HEAD");
    return httplib::Server::HandlerResponse::Handled;
  });
}

void Respond(HttpResponse answer, httplib::Response& response) {
  // Left alone, it is 200, or 206 for a range.
  if (answer.status != 200) response.status = answer.status;
  for (const auto& [name, value] : answer.headers) response.set_header(name, value);
  if (answer.body.empty()) return;
  // The library would compress a plain body for a browser, with Brotli at its slowest.
  const size_t size = answer.body.size();
  response.set_content_provider(
      size, answer.type,
      [body = std::move(answer.body)](size_t offset, size_t length, httplib::DataSink& sink) {
        // It passes on whatever range the client has asked for.
        return offset < body.size() &&
               sink.write(body.data() + offset, std::min(length, body.size() - offset));
      });
}

absl::StatusOr<Address> BindHttp(httplib::Server& server, const Address& wanted) {
  errno = 0;
  int port = wanted.port;
  if (port == 0) {
    port = server.bind_to_any_port(wanted.host);
  } else if (!server.bind_to_port(wanted.host, port)) {
    port = -1;
  }
  if (port > 0) return Address{.host = wanted.host, .port = static_cast<uint16_t>(port)};

  const char* why = errno == EADDRINUSE ? "the port is in use; stop what has it, or choose another"
                    : errno == EACCES   ? "this user may not open that port"
                                        : "that is not an address of this machine";
  return absl::UnavailableError(
      fmt::format("cannot listen for HTTP on {}: {}", wanted.ToString(), why));
}

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(
    const HttpOptions& options, std::function<std::string()> metrics,
    std::function<absl::Status()> readiness, HttpSite site) {
  auto made = NewHttpServer(options);
  if (!made.ok()) return made.status();
  httplib::Server& server = **made;
  ConfigureHttp(server);

  server.Get("/metrics", [metrics = std::move(metrics)](const auto&, httplib::Response& response) {
    response.set_content(metrics(), kPrometheusText);
  });
  server.Get("/healthz", [](const auto&, httplib::Response& response) {
    response.set_content("ok\n", kPlainText);
  });
  server.Get("/readyz",
             [readiness = std::move(readiness)](const auto&, httplib::Response& response) {
               const absl::Status status = readiness();
               if (!status.ok()) response.status = 503;
               response.set_content(status.ok() ? "ready\n" : std::string(status.message()) + "\n",
                                    kPlainText);
             });
  if (site) {
    server.Get(".*", [site = std::move(site)](const auto& request, auto& response) {
      Respond(site({request.path, request.params, request.get_header_value("Authorization"),
                    request.remote_addr}),
              response);
    });
  }

  absl::StatusOr<Address> bound = BindHttp(server, options.listen);
  if (!bound.ok()) return bound.status();
  return std::unique_ptr<HttpServer>(new HttpServer(*std::move(made), *std::move(bound)));
}

HttpServer::HttpServer(std::unique_ptr<httplib::Server> server, Address address)
    : server_(std::move(server)), address_(std::move(address)) {
  const auto returned = std::make_shared<std::atomic<bool>>();
  listener_ = std::thread([this, returned] {
    server_->listen_after_bind();
    *returned = true;
  });
  // The library ignores a stop that comes before it is running.
  while (!server_->is_running() && !*returned) std::this_thread::yield();
}

HttpServer::~HttpServer() {
  server_->stop();
  listener_.join();
}

}  // namespace umwelt
