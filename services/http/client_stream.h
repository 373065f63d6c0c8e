// A client's socket, with or without TLS. This header includes Beast, which is slow to compile.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/websocket/ssl.hpp>

#include "services/http/http_connection.h"

namespace umwelt {

// An Asio stream. It is one type for both, so that Beast's are instantiated once.
class ClientStream {
 public:
  using Tls = asio::ssl::stream<TcpSocket&>;
  using executor_type = TcpSocket::executor_type;

  ClientStream(TcpSocket socket, TlsContext* tls) : socket_(std::move(socket)) {
    if (tls != nullptr) tls_ = std::make_unique<Tls>(socket_, *tls);
  }
  ClientStream(const ClientStream&) = delete;
  ClientStream& operator=(const ClientStream&) = delete;

  TcpSocket& socket() { return socket_; }
  // Null for plain text.
  Tls* tls() { return tls_.get(); }

  void Close() {
    SocketError ignored;
    socket_.close(ignored);
  }

  executor_type get_executor() { return socket_.get_executor(); }

  template <typename Buffers, typename Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    if (tls_) return tls_->async_read_some(buffers, std::forward<Handler>(handler));
    socket_.async_read_some(buffers, std::forward<Handler>(handler));
  }

  template <typename Buffers, typename Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    if (tls_) return tls_->async_write_some(buffers, std::forward<Handler>(handler));
    socket_.async_write_some(buffers, std::forward<Handler>(handler));
  }

  // Beast looks these two up by their arguments.
  template <typename Handler>
  friend void async_teardown(boost::beast::role_type role, ClientStream& stream,
                             Handler&& handler) {
    if (stream.tls_) return stream.tls_->async_shutdown(std::forward<Handler>(handler));
    boost::beast::websocket::async_teardown(role, stream.socket_, std::forward<Handler>(handler));
  }
  friend void beast_close_socket(ClientStream& stream) { stream.Close(); }

 private:
  TcpSocket socket_;
  std::unique_ptr<Tls> tls_;
};

}  // namespace umwelt
