#include "services/http/http_server.h"

#include <algorithm>
#include <exception>
#include <list>
#include <map>
#include <ranges>
#include <thread>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <fmt/format.h>

#include "services/http/http_connection.h"
#include "services/logging/log.h"
#include "services/net/socket.h"

namespace umwelt {
namespace {

constexpr std::chrono::milliseconds kAcceptRetryDelay(100);
constexpr const char* kPrometheusText = "text/plain; version=0.0.4; charset=utf-8";

// A handler that may block, with threads of its own so that it delays no other.
struct HttpRoute {
  HttpRoute(HttpSite handler, size_t threads, size_t max_pending)
      : handler(std::move(handler)), max_pending(max_pending), threads(threads) {}

  HttpResponse Answer(const HttpRequest& request) const {
    try {
      return handler ? handler(request) : HttpResponse{.status = 404};
    } catch (const std::exception& error) {
      log::Error("http request failed", {{"path", request.path}, {"cause", error.what()}});
      return {.status = 500};
    }
  }

  const HttpSite handler;
  const size_t max_pending;
  size_t pending = 0;
  // The destructor drops queued requests, and waits for running ones.
  asio::thread_pool threads;
};

class AsioHttpServer final : public HttpServer {
 public:
  // The routes that anybody can make slow may each hold a quarter of the connections, so there is
  // always room for a health check.
  AsioHttpServer(HttpOptions options, std::shared_ptr<TlsContext> tls, HttpSite metrics,
                 HttpSite readiness, HttpSite site)
      : options_(std::move(options)),
        tls_(std::move(tls)),
        metrics_(std::move(metrics), 1, options_.max_connections / 4),
        readiness_(std::move(readiness), 1, options_.max_connections),
        site_(std::move(site), kThreads, options_.max_connections / 4) {}

  ~AsioHttpServer() override {
    io_.stop();
    if (thread_.joinable()) thread_.join();
  }

  const Address& address() const override { return address_; }

  absl::Status Listen() {
    auto listening = ListenOn(options_.listen, /*dual_stack=*/false);
    if (!listening.ok()) {
      const char* why = absl::IsAlreadyExists(listening.status())
                            ? "the port is in use; stop what has it, or choose another"
                        : absl::IsPermissionDenied(listening.status())
                            ? "this user may not open that port"
                            : "that is not an address of this machine";
      return absl::UnavailableError(
          fmt::format("cannot listen for HTTP on {}: {}", options_.listen.ToString(), why));
    }
    // Asio accepts from a socket of either family, whichever it is told.
    for (UniqueFd& fd : listening->sockets) {
      Accept(acceptors_.emplace_back(io_, Tcp::v6(), fd.Release()));
    }
    address_ = listening->address;
    thread_ = std::thread([this] { io_.run(); });
    return absl::OkStatus();
  }

 private:
  using ConnectionPtr = std::shared_ptr<HttpConnection>;

  void Accept(Tcp::acceptor& acceptor) {
    acceptor.async_accept(io_, [this, &acceptor](SocketError error, TcpSocket socket) {
      if (!std::exchange(accept_failing_, error.failed()) && accept_failing_) {
        log::Warning("http port cannot accept", {{"cause", error.message()}});
      }
      if (!error) {
        AddConnection(std::move(socket));
        return Accept(acceptor);
      }
      // Usually the process is out of descriptors, and retrying at once would spin.
      const auto delay = std::make_shared<asio::steady_timer>(io_, kAcceptRetryDelay);
      delay->async_wait([this, &acceptor, delay](SocketError) { Accept(acceptor); });
    });
  }

  void AddConnection(TcpSocket socket) {
    const auto connection = HttpConnection::Start(
        std::move(socket), tls_.get(), {options_.request_timeout, options_.response_timeout},
        [this](const ConnectionPtr& from, HttpRequest request) {
          Dispatch(from, std::move(request));
        });
    connections_.remove_if([](const ConnectionPtr& each) { return each->closed(); });
    connections_.push_back(connection);
    if (connections_.size() > options_.max_connections) ShedConnection();
  }

  // Refusing new connections would let slow clients shut out a health check. So this closes the
  // oldest connection that waits for its client, of the address that has the most of those.
  void ShedConnection() {
    std::map<std::string, int> waiting;
    for (const ConnectionPtr& each : connections_)
      waiting[each->peer()] += each->handling() ? 0 : 1;
    const auto waiting_at_address = [&](const ConnectionPtr& each) {
      return each->handling() ? 0 : waiting[each->peer()];
    };
    (*std::ranges::max_element(connections_, {}, waiting_at_address))->Close();
  }

  // Keeps the newest response whatever its size, and as many older ones as then fit.
  void ShedResponses(const ConnectionPtr& newest) {
    size_t bytes = newest->response_bytes();
    for (const ConnectionPtr& each : std::views::reverse(connections_)) {
      HttpConnection& connection = *each;
      if (each == newest || connection.closed() || connection.response_bytes() == 0) continue;
      if (bytes + connection.response_bytes() > options_.max_unsent_bytes) {
        connection.Close();
      } else {
        bytes += connection.response_bytes();
      }
    }
  }

  void Dispatch(const ConnectionPtr& connection, HttpRequest request) {
    if (request.method != "GET" && request.method != "HEAD") {
      return connection->Respond({.status = 405, .headers = {{"Allow", "GET, HEAD"}}});
    }
    if (request.path == "/healthz") return connection->Respond({200, kPlainText, "ok\n"});
    HttpRoute& route = request.path == "/readyz"    ? readiness_
                       : request.path == "/metrics" ? metrics_
                                                    : site_;
    if (route.pending >= route.max_pending) {
      return connection->Respond(
          {503, kPlainText, "too many requests are waiting\n", {{"Retry-After", "1"}}});
    }
    ++route.pending;
    asio::post(route.threads,
               [this, &route, connection = connection, request = std::move(request)]() mutable {
                 HttpResponse response = route.Answer(request);
                 asio::post(io_, [this, &route, connection = std::move(connection),
                                  response = std::move(response)]() mutable {
                   --route.pending;
                   connection->Respond(std::move(response));
                   ShedResponses(connection);
                 });
               });
  }

  const HttpOptions options_;
  const std::shared_ptr<TlsContext> tls_;
  // Must outlive the routes, whose threads post to it.
  asio::io_context io_;
  HttpRoute metrics_;
  HttpRoute readiness_;
  HttpRoute site_;
  Address address_;
  std::list<Tcp::acceptor> acceptors_;
  bool accept_failing_ = false;
  // Oldest first.
  std::list<ConnectionPtr> connections_;
  std::thread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(
    const HttpOptions& options, std::function<std::string()> metrics,
    std::function<absl::Status()> readiness, HttpSite site) {
  auto tls = LoadTlsContext(options.tls_cert, options.tls_key);
  if (!tls.ok()) return tls.status();
  auto server = std::make_unique<AsioHttpServer>(
      options, *std::move(tls),
      [metrics = std::move(metrics)](const HttpRequest&) {
        return HttpResponse{200, kPrometheusText, metrics()};
      },
      [readiness = std::move(readiness)](const HttpRequest&) {
        const absl::Status status = readiness();
        return status.ok() ? HttpResponse{200, kPlainText, "ready\n"}
                           : HttpResponse{503, kPlainText, std::string(status.message()) + '\n'};
      },
      std::move(site));
  if (absl::Status status = server->Listen(); !status.ok()) return status;
  return std::unique_ptr<HttpServer>(std::move(server));
}

}  // namespace umwelt
