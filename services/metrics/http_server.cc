#include "services/metrics/http_server.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <cerrno>
#include <exception>
#include <limits>
#include <list>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "services/metrics/http_target.h"
#include "services/metrics/log.h"

namespace umwelt {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using SocketError = boost::system::error_code;

constexpr std::chrono::milliseconds kAcceptRetryDelay(100);
// How long a client has to hang up once it has been answered.
constexpr std::chrono::seconds kHangUpPatience(1);
constexpr const char* kPlainText = "text/plain; charset=utf-8";
constexpr const char* kPrometheusText = "text/plain; version=0.0.4; charset=utf-8";

// Null for plain HTTP.
absl::StatusOr<std::unique_ptr<asio::ssl::context>> LoadTls(const HttpOptions& options) {
  if (options.tls_cert.empty() != options.tls_key.empty()) {
    return absl::InvalidArgumentError("TLS needs both a certificate and its key");
  }
  if (options.tls_cert.empty()) return nullptr;
  for (const std::string& file : {options.tls_cert, options.tls_key}) {
    if (access(file.c_str(), R_OK) == 0) continue;
    return absl::InvalidArgumentError(
        fmt::format("cannot read {}: {}", file, std::generic_category().message(errno)));
  }
  using Context = asio::ssl::context;
  auto tls = std::make_unique<Context>(Context::tls_server);
  tls->set_options(Context::no_tlsv1 | Context::no_tlsv1_1);
  SocketError error;
  tls->use_certificate_chain_file(options.tls_cert, error);
  if (!error) tls->use_private_key_file(options.tls_key, Context::pem, error);
  if (!error && SSL_CTX_check_private_key(tls->native_handle()) == 1) return tls;
  return absl::InvalidArgumentError(fmt::format("{} and {} are not a PEM certificate and its key",
                                                options.tls_cert, options.tls_key));
}

SocketError ListenAt(Tcp::acceptor& acceptor, const Tcp::endpoint& endpoint) {
  SocketError error;
  acceptor.close(error);
  acceptor.open(endpoint.protocol(), error);
  if (!error) acceptor.set_option(Tcp::acceptor::reuse_address(true), error);
  if (!error) acceptor.bind(endpoint, error);
  if (!error) acceptor.listen(Tcp::acceptor::max_listen_connections, error);
  return error;
}

// One request and its response. It belongs to the thread that serves the sockets.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
 public:
  using Handler = std::function<void(const std::shared_ptr<HttpConnection>&, HttpRequest)>;

  HttpConnection(Tcp::socket socket, asio::ssl::context* tls, const HttpOptions& options,
                 Handler handler)
      : options_(options),
        handler_(std::move(handler)),
        socket_(std::move(socket)),
        deadline_(socket_.get_executor()) {
    if (tls != nullptr) tls_.emplace(socket_, *tls);
    SocketError gone;
    peer_ = socket_.remote_endpoint(gone).address();
    parser_.header_limit(HttpServer::kMaxRequestBytes);
    // No body is read, so the size that it claims does not matter.
    parser_.body_limit(std::numeric_limits<uint64_t>::max());
  }

  void Start() {
    CloseAfter(options_.request_timeout);
    if (!tls_) return Read();
    tls_->async_handshake(
        asio::ssl::stream_base::server,
        [self = shared_from_this()](SocketError error) { error ? self->Close() : self->Read(); });
  }

  void Respond(HttpResponse answer) {
    handling_ = false;
    response_.result(answer.status);
    response_.keep_alive(false);
    if (!answer.type.empty()) response_.set(http::field::content_type, answer.type);
    for (const auto& [name, value] : answer.headers) response_.set(name, value);
    response_.content_length(answer.body.size());
    if (parser_.get().method() != http::verb::head) response_.body() = std::move(answer.body);
    CloseAfter(options_.response_timeout);
    WithStream([this](auto& stream) {
      http::async_write(stream, response_, [self = shared_from_this()](SocketError error, size_t) {
        std::string().swap(self->response_.body());
        error ? self->Close() : self->Finish();
      });
    });
  }

  void Close() {
    SocketError ignored;
    socket_.close(ignored);
    deadline_.cancel();
  }

  const asio::ip::address& peer() const { return peer_; }
  bool closed() const { return !socket_.is_open(); }
  // Otherwise it waits for its client.
  bool handling() const { return handling_; }
  size_t response_bytes() const { return response_.body().size(); }

 private:
  template <typename Operation>
  void WithStream(const Operation& operation) {
    tls_ ? operation(*tls_) : operation(socket_);
  }

  void CloseAfter(std::chrono::milliseconds patience) {
    deadline_.expires_after(patience);
    deadline_.async_wait([weak = weak_from_this()](SocketError cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->Close();
    });
  }

  // Not by http::async_read, whose limit on a header does not count the fields that it has parsed
  // already. This way a request cannot outgrow `input_`.
  void Read() {
    WithStream([this](auto& stream) {
      stream.async_read_some(asio::buffer(input_) + received_,
                             [self = shared_from_this()](SocketError error, size_t bytes) {
                               error ? self->Close() : self->Parse(bytes);
                             });
    });
  }

  void Parse(size_t bytes) {
    received_ += bytes;
    SocketError error;
    parsed_ += parser_.put(asio::buffer(input_, received_) + parsed_, error);
    if (error == http::error::need_more && received_ < input_.size()) return Read();
    if (error == http::error::need_more || error == http::error::header_limit) {
      return Respond({431, kPlainText, fmt::format("a request may take {} bytes\n", received_)});
    }
    if (error) return Respond({400, kPlainText, "that is not an HTTP/1 request\n"});
    const auto& request = parser_.get();
    if (request.method() != http::verb::get && request.method() != http::verb::head) {
      return Respond({.status = 405, .headers = {{"Allow", "GET, HEAD"}}});
    }
    deadline_.cancel();
    handling_ = true;
    HttpTarget target = ParseHttpTarget(std::string(request.target()));
    handler_(shared_from_this(),
             {std::move(target.path), std::move(target.query),
              std::string(request[http::field::authorization]), peer_.to_string()});
  }

  void Finish() {
    CloseAfter(kHangUpPatience);
    if (!tls_) return HangUp();
    tls_->async_shutdown([self = shared_from_this()](SocketError) { self->HangUp(); });
  }

  void HangUp() {
    SocketError ignored;
    socket_.shutdown(Tcp::socket::shutdown_send, ignored);
    Discard();
  }

  // Closing with input unread would reset the connection, and could cost the client its answer.
  void Discard() {
    socket_.async_read_some(asio::buffer(input_),
                            [self = shared_from_this()](SocketError error, size_t) {
                              error ? self->Close() : self->Discard();
                            });
  }

  const HttpOptions& options_;
  const Handler handler_;
  Tcp::socket socket_;
  std::optional<asio::ssl::stream<Tcp::socket&>> tls_;
  asio::steady_timer deadline_;
  asio::ip::address peer_;
  std::array<char, HttpServer::kMaxRequestBytes> input_{};
  size_t received_ = 0;
  size_t parsed_ = 0;
  http::request_parser<http::empty_body> parser_;
  http::response<http::string_body> response_;
  bool handling_ = false;
};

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
  // Its destructor drops the requests that wait, and waits for those under way.
  asio::thread_pool threads;
};

}  // namespace

class HttpServer::Impl {
 public:
  // The routes that anybody can make slow may each hold a quarter of the connections, so there is
  // always room for a health check.
  Impl(HttpOptions options, std::unique_ptr<asio::ssl::context> tls, HttpSite metrics,
       HttpSite readiness, HttpSite site)
      : options_(std::move(options)),
        tls_(std::move(tls)),
        metrics_(std::move(metrics), 1, options_.max_connections / 4),
        readiness_(std::move(readiness), 1, options_.max_connections),
        site_(std::move(site), kThreads, options_.max_connections / 4) {}

  ~Impl() {
    io_.stop();
    if (thread_.joinable()) thread_.join();
  }

  absl::StatusOr<Address> Listen() {
    const Address& wanted = options_.listen;
    SocketError error;
    for (const auto& found : Tcp::resolver(io_).resolve(wanted.host, std::to_string(wanted.port),
                                                        Tcp::resolver::passive, error)) {
      error = ListenAt(acceptor_, found.endpoint());
      if (!error || error == asio::error::address_in_use) break;
    }
    if (error) {
      const char* why = error == asio::error::address_in_use
                            ? "the port is in use; stop what has it, or choose another"
                        : error == asio::error::access_denied
                            ? "this user may not open that port"
                            : "that is not an address of this machine";
      return absl::UnavailableError(
          fmt::format("cannot listen for HTTP on {}: {}", wanted.ToString(), why));
    }
    Address bound{.host = wanted.host, .port = acceptor_.local_endpoint().port()};
    Accept();
    thread_ = std::thread([this] { io_.run(); });
    return bound;
  }

 private:
  using ConnectionPtr = std::shared_ptr<HttpConnection>;

  void Accept() {
    acceptor_.async_accept([this](SocketError error, Tcp::socket socket) {
      if (!std::exchange(accept_failing_, error.failed()) && accept_failing_) {
        log::Warning("http port cannot accept", {{"cause", error.message()}});
      }
      if (!error) {
        Admit(std::move(socket));
        return Accept();
      }
      // As a rule the process has no descriptor to spare, and trying again at once would spin.
      accept_delay_.expires_after(kAcceptRetryDelay);
      accept_delay_.async_wait([this](SocketError) { Accept(); });
    });
  }

  void Admit(Tcp::socket socket) {
    const auto connection =
        std::make_shared<HttpConnection>(std::move(socket), tls_.get(), options_,
                                         [this](const ConnectionPtr& from, HttpRequest request) {
                                           Dispatch(from, std::move(request));
                                         });
    connections_.remove_if([](const ConnectionPtr& each) { return each->closed(); });
    connections_.push_back(connection);
    connection->Start();
    if (connections_.size() > options_.max_connections) ShedConnection();
  }

  // Refusing newcomers would let slow clients shut out a health check. So it closes the connection
  // that has kept it waiting longest, of the address that has most such.
  void ShedConnection() {
    std::map<asio::ip::address, int> waiting;
    for (const ConnectionPtr& each : connections_)
      waiting[each->peer()] += each->handling() ? 0 : 1;
    const auto rivals = [&](const ConnectionPtr& each) {
      return each->handling() ? 0 : waiting[each->peer()];
    };
    (*std::ranges::max_element(connections_, {}, rivals))->Close();
  }

  // Keeps the newest response whatever its size, and as many older ones as then fit.
  void ShedResponses(const ConnectionPtr& newest) {
    size_t bytes = newest->response_bytes();
    for (auto each = connections_.rbegin(); each != connections_.rend(); ++each) {
      HttpConnection& connection = **each;
      if (*each == newest || connection.closed() || connection.response_bytes() == 0) continue;
      if (bytes + connection.response_bytes() > options_.max_unsent_bytes) {
        connection.Close();
      } else {
        bytes += connection.response_bytes();
      }
    }
  }

  void Dispatch(const ConnectionPtr& connection, HttpRequest request) {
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
  const std::unique_ptr<asio::ssl::context> tls_;
  // It outlives the routes, whose threads post to it.
  asio::io_context io_;
  HttpRoute metrics_;
  HttpRoute readiness_;
  HttpRoute site_;
  Tcp::acceptor acceptor_{io_};
  asio::steady_timer accept_delay_{io_};
  bool accept_failing_ = false;
  // Oldest first.
  std::list<ConnectionPtr> connections_;
  std::thread thread_;
};

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(
    const HttpOptions& options, std::function<std::string()> metrics,
    std::function<absl::Status()> readiness, HttpSite site) {
  auto tls = LoadTls(options);
  if (!tls.ok()) return tls.status();
  auto impl = std::make_unique<Impl>(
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
  absl::StatusOr<Address> bound = impl->Listen();
  if (!bound.ok()) return bound.status();
  return std::unique_ptr<HttpServer>(new HttpServer(std::move(impl), *std::move(bound)));
}

HttpServer::HttpServer(std::unique_ptr<Impl> impl, Address address)
    : impl_(std::move(impl)), address_(std::move(address)) {}

HttpServer::~HttpServer() = default;

}  // namespace umwelt
