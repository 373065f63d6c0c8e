// One client of the HTTP port. This header includes Beast, which is slow to compile.
#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <fmt/format.h>

#include "services/http/http_server.h"
#include "services/http/http_target.h"

namespace umwelt {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using SocketError = boost::system::error_code;

// How long a client has to hang up once it has been answered.
inline constexpr std::chrono::seconds kHangUpTimeout(1);
inline constexpr const char* kPlainText = "text/plain; charset=utf-8";

// One request and its response. Only the thread that serves the sockets may use it.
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
    // No body is read, so the claimed size does not matter.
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
  // Whether a handler has the request. If not, the connection is waiting for its client.
  bool handling() const { return handling_; }
  size_t response_bytes() const { return response_.body().size(); }

 private:
  template <typename Operation>
  void WithStream(const Operation& operation) {
    tls_ ? operation(*tls_) : operation(socket_);
  }

  void CloseAfter(std::chrono::milliseconds timeout) {
    deadline_.expires_after(timeout);
    deadline_.async_wait([weak = weak_from_this()](SocketError cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->Close();
    });
  }

  // http::async_read is not used, because its header limit does not count the fields that it has
  // already parsed. This way a request cannot outgrow `input_`.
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
    CloseAfter(kHangUpTimeout);
    if (!tls_) return ShutDownSending();
    tls_->async_shutdown([self = shared_from_this()](SocketError) { self->ShutDownSending(); });
  }

  void ShutDownSending() {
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

}  // namespace umwelt
