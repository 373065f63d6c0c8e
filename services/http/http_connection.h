// One client of an HTTP port. Beast is slow to compile, so it stays behind this interface.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include "services/http/http_message.h"
#include "services/http/tls_context.h"
#include "services/http/websocket.h"

namespace umwelt {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using TcpSocket = asio::basic_stream_socket<Tcp, asio::io_context::executor_type>;
using SocketError = boost::system::error_code;

struct HttpLimits {
  // The time for a whole request, from the start of the connection or the end of the last response,
  // and the time for the client to read a whole response.
  std::chrono::milliseconds request_timeout{};
  std::chrono::milliseconds response_timeout{};
  size_t max_body_bytes = 0;
  // Otherwise a connection has one request.
  bool keep_alive = false;
};

// Only the thread that runs the socket's io_context may use it. It lasts while it waits for its
// client, or somebody holds it.
class HttpConnection {
 public:
  // Must lead to one call of Respond, Upgrade or Close.
  using Handler = std::function<void(const std::shared_ptr<HttpConnection>&, HttpRequest)>;

  // `tls` is null for plain HTTP.
  static std::shared_ptr<HttpConnection> Start(TcpSocket socket, TlsContext* tls, HttpLimits limits,
                                               Handler handler);
  virtual ~HttpConnection() = default;

  virtual void Respond(HttpResponse response) = 0;
  // Gives the socket to a WebSocket. `opened` is called if the handshake succeeds.
  virtual void Upgrade(WebSocketOptions options, WebSocket::Opened opened) = 0;
  virtual void Close() = 0;

  // See HttpRequest::peer.
  virtual const std::string& peer() const = 0;
  virtual bool closed() const = 0;
  // Whether a handler has the request. If not, the connection is waiting for its client.
  virtual bool handling() const = 0;
  // Of the response that is being sent, unless its body is shared.
  virtual size_t response_bytes() const = 0;
};

}  // namespace umwelt
