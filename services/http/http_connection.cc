#include "services/http/http_connection.h"

#include <limits>
#include <optional>
#include <string_view>
#include <utility>

#include <absl/strings/ascii.h>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/span_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <fmt/format.h>

#include "services/http/beast_websocket.h"
#include "services/http/http_target.h"

namespace umwelt {
namespace {

namespace http = boost::beast::http;

// How long a client has to hang up once it has had its last answer.
constexpr std::chrono::seconds kHangUpTimeout(1);
constexpr size_t kReadBytes = 4096;
constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";

class BeastHttpConnection final : public HttpConnection,
                                  public std::enable_shared_from_this<BeastHttpConnection> {
 public:
  BeastHttpConnection(TcpSocket socket, TlsContext* tls, HttpLimits limits, Handler handler)
      : limits_(limits),
        handler_(std::move(handler)),
        stream_(std::make_shared<ClientStream>(std::move(socket), tls)) {
    SocketError gone;
    peer_ = stream_->socket().remote_endpoint(gone).address().to_string();
  }

  void Begin() {
    ExpectRequest();
    if (stream_->tls() == nullptr) return Read();
    stream_->tls()->async_handshake(asio::ssl::stream_base::server,
                                    Then(&BeastHttpConnection::Read));
  }

  void Respond(HttpResponse answer) override {
    handling_ = false;
    answer_ = std::move(answer);
    const std::string& body = answer_.shared_body ? *answer_.shared_body : answer_.body;
    const auto& request = parser_->get();
    response_ = {};
    response_.result(answer_.status);
    response_.keep_alive(limits_.keep_alive && parser_->is_done() && request.version() == 11 &&
                         request.keep_alive());
    if (!answer_.type.empty()) response_.set(http::field::content_type, answer_.type);
    for (const auto& [name, value] : answer_.headers) response_.set(name, value);
    if (answer_.status != 204 && answer_.status != 304) response_.content_length(body.size());
    if (request.method() != http::verb::head) response_.body() = {body.data(), body.size()};
    CloseAfter(limits_.response_timeout);
    http::async_write(*stream_, response_, Then(&BeastHttpConnection::OnResponded));
  }

  void Upgrade(WebSocketOptions options, WebSocket::Opened opened) override {
    AcceptWebSocket(stream_, parser_->get(), std::move(options), limits_.response_timeout,
                    std::move(opened));
  }

  void Close() override {
    stream_->Close();
    deadline_.cancel();
  }

  const std::string& peer() const override { return peer_; }
  bool closed() const override { return !stream_->socket().is_open(); }
  bool handling() const override { return handling_; }
  size_t response_bytes() const override { return answer_.body.size(); }

 private:
  // Completes an operation with `step`, or closes the connection if it has failed.
  struct Continuation {
    void operator()(SocketError error, size_t /*bytes*/ = 0) const {
      error ? self->Close() : ((*self).*step)();
    }

    std::shared_ptr<BeastHttpConnection> self;
    void (BeastHttpConnection::*step)();
  };
  Continuation Then(void (BeastHttpConnection::*step)()) { return {shared_from_this(), step}; }

  void CloseAfter(std::chrono::milliseconds timeout) {
    deadline_.expires_after(timeout);
    deadline_.async_wait([weak = weak_from_this()](SocketError /*cancelled*/) {
      const auto self = weak.lock();
      if (self && self->deadline_.expiry() <= std::chrono::steady_clock::now()) self->Close();
    });
  }

  void ExpectRequest() {
    parser_.emplace();
    parser_->header_limit(kMaxHttpHeaderBytes);
    // Beast would give up before it had all the headers, which the refusal may need.
    parser_->body_limit(std::numeric_limits<uint64_t>::max());
    header_bytes_ = 0;
    continued_ = false;
    CloseAfter(limits_.request_timeout);
  }

  // http::async_read is not used, because its header limit does not count the fields that it has
  // already parsed.
  void Read() {
    stream_->async_read_some(input_.prepare(kReadBytes),
                             [self = shared_from_this()](SocketError error, size_t bytes) {
                               self->input_.commit(bytes);
                               error ? self->Close() : self->Parse();
                             });
  }

  void Parse() {
    SocketError error;
    while (!error && input_.size() > 0 && !parser_->is_done() && !HasTooLargeBody()) {
      const bool in_header = !parser_->is_header_done();
      const size_t bytes = parser_->put(input_.data(), error);
      input_.consume(bytes);
      if (in_header) header_bytes_ += bytes;
    }
    // What waits for the end of its line is a header, or the heading or trailer of a chunk.
    const size_t unparsed = error == http::error::need_more ? input_.size() : 0;
    if (error == http::error::header_limit || header_bytes_ + unparsed > kMaxHttpHeaderBytes) {
      return Respond({431, kPlainText,
                      fmt::format("a request's headers may take {} bytes\n", kMaxHttpHeaderBytes)});
    }
    if (error && error != http::error::need_more) {
      return Respond({400, kPlainText, "that is not an HTTP/1 request\n"});
    }
    if (parser_->is_done() || HasTooLargeBody()) return Handle();
    if (!AwaitsContinue() || std::exchange(continued_, true)) return Read();
    asio::async_write(*stream_, asio::buffer(kContinue), Then(&BeastHttpConnection::Read));
  }

  bool HasTooLargeBody() const {
    return parser_->is_header_done() && parser_->content_length().value_or(
                                            parser_->get().body().size()) > limits_.max_body_bytes;
  }

  bool AwaitsContinue() const {
    return parser_->is_header_done() &&
           boost::beast::iequals(parser_->get()[http::field::expect], "100-continue");
  }

  void Handle() {
    deadline_.expires_at(std::chrono::steady_clock::time_point::max());
    handling_ = true;
    auto& message = parser_->get();
    HttpTarget target = ParseHttpTarget(message.target());
    HttpRequest request{.method = message.method_string(),
                        .path = std::move(target.path),
                        .query = std::move(target.query),
                        .too_large = HasTooLargeBody(),
                        .asks_for_websocket = boost::beast::websocket::is_upgrade(message),
                        .peer = peer_};
    if (!request.too_large) request.body = std::move(message.body());
    for (const auto& field : message) {
      std::string& value = request.headers[absl::AsciiStrToLower(std::string(field.name_string()))];
      if (!value.empty()) value += ',';
      value += std::string_view(field.value());
    }
    handler_(shared_from_this(), std::move(request));
  }

  void OnResponded() {
    std::exchange(answer_, {});
    if (response_.keep_alive()) {
      ExpectRequest();
      return Parse();
    }
    CloseAfter(kHangUpTimeout);
    if (stream_->tls() == nullptr) return ShutDownSending();
    stream_->tls()->async_shutdown(
        [self = shared_from_this()](SocketError /*error*/) { self->ShutDownSending(); });
  }

  void ShutDownSending() {
    SocketError ignored;
    stream_->socket().shutdown(TcpSocket::shutdown_send, ignored);
    Discard();
  }

  // Closing with input unread would reset the connection, and could cost the client its answer.
  void Discard() {
    stream_->socket().async_read_some(input_.prepare(kReadBytes),
                                      Then(&BeastHttpConnection::Discard));
  }

  const HttpLimits limits_;
  const Handler handler_;
  const std::shared_ptr<ClientStream> stream_;
  asio::steady_timer deadline_{stream_->get_executor()};
  std::string peer_;
  boost::beast::flat_buffer input_;
  std::optional<http::request_parser<http::string_body>> parser_;
  size_t header_bytes_ = 0;
  bool continued_ = false;
  bool handling_ = false;
  // The second points into the first.
  HttpResponse answer_;
  http::response<http::span_body<const char>> response_;
};

}  // namespace

std::shared_ptr<HttpConnection> HttpConnection::Start(TcpSocket socket, TlsContext* tls,
                                                      HttpLimits limits, Handler handler) {
  auto connection =
      std::make_shared<BeastHttpConnection>(std::move(socket), tls, limits, std::move(handler));
  connection->Begin();
  return connection;
}

}  // namespace umwelt
