// A WebSocket's client, frame by frame, so that a test can send what no library would.
#pragma once

#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "services/system/unique_fd.h"

namespace umwelt {

class WebSocketClient {
 public:
  enum Opcode : uint8_t { kMore, kText, kBinary, kClose = 8, kPing, kPong };

  struct Frame {
    // Of a Close frame.
    int code() const {
      return static_cast<uint8_t>(payload.at(0)) << 8 | static_cast<uint8_t>(payload.at(1));
    }
    std::string reason() const { return payload.substr(2); }

    Opcode opcode;
    std::string payload;
  };

  // `socket` is connected, and blocks.
  explicit WebSocketClient(UniqueFd socket) : socket_(std::move(socket)) {
    std::signal(SIGPIPE, SIG_IGN);
  }

  int socket() const { return socket_.get(); }

  // Checks no certificate.
  bool StartTls() {
    const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
    tls_.reset(SSL_new(context.get()), SSL_free);
    SSL_set_fd(tls_.get(), socket());
    return SSL_connect(tls_.get()) == 1;
  }

  void SendBytes(const std::string& bytes) {
    if (tls_) {
      SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size()));
    } else {
      send(socket(), bytes.data(), bytes.size(), 0);
    }
  }

  // `headers` may replace Host.
  void SendHandshake(const std::string& subprotocols,
                     std::multimap<std::string, std::string> headers = {}) {
    if (!headers.contains("Host")) headers.emplace("Host", "localhost");
    std::string request =
        "GET /v1/play HTTP/1.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Protocol: " +
        subprotocols + "\r\n";
    for (const auto& [name, value] : headers)
      request.append(name).append(": ").append(value).append("\r\n");
    SendBytes(request + "\r\n");
  }

  // Masks with zeros.
  void Send(Opcode opcode, const std::string& payload, bool last = true) {
    std::string frame(1, static_cast<char>((last ? 0x80 : 0) | opcode));
    const size_t size = payload.size();
    const int size_bytes = size < 126 ? 0 : size < 65536 ? 2 : 8;
    frame += static_cast<char>(0x80 | (size_bytes == 0 ? size : size_bytes == 2 ? 126 : 127));
    for (int i = size_bytes - 1; i >= 0; --i) frame += static_cast<char>(size >> (8 * i));
    SendBytes(frame + std::string(4, '\0') + payload);
  }

  // Waits for more input. False at its end.
  bool Receive() {
    std::array<char, 16384> bytes{};
    const ssize_t count = tls_ ? SSL_read(tls_.get(), bytes.data(), bytes.size())
                               : recv(socket(), bytes.data(), bytes.size(), 0);
    if (count > 0) input_.append(bytes.data(), count);
    return count > 0;
  }
  bool Readable() const {
    pollfd readable{.fd = socket(), .events = POLLIN};
    return poll(&readable, 1, 0) > 0;
  }

  // These take from what has been received, if all of it is there.
  std::optional<std::string> TakeHttpHead() {
    const size_t end = input_.find("\r\n\r\n");
    if (end == std::string::npos) return std::nullopt;
    return Take(end + 4);
  }
  std::optional<Frame> TakeFrame() {
    if (input_.size() < 2) return std::nullopt;
    const auto byte = [this](size_t i) { return static_cast<uint8_t>(input_[i]); };
    const size_t head = byte(1) < 126 ? 2 : byte(1) == 126 ? 4 : 10;
    if (input_.size() < head) return std::nullopt;
    size_t size = head == 2 ? byte(1) : 0;
    for (size_t i = 2; i < head; ++i) size = size << 8 | byte(i);
    if (input_.size() < head + size) return std::nullopt;
    const auto opcode = static_cast<Opcode>(Take(head)[0] & 0xf);
    return Frame{opcode, Take(size)};
  }

  // These wait. They return nothing if the connection ends first.
  std::optional<std::string> ReadHttpHead() { return Await(&WebSocketClient::TakeHttpHead); }
  std::optional<Frame> ReadFrame() { return Await(&WebSocketClient::TakeFrame); }
  std::string ReadToEnd() {
    while (Receive()) {
    }
    return Take(input_.size());
  }

 private:
  std::string Take(size_t size) {
    std::string taken = input_.substr(0, size);
    input_.erase(0, size);
    return taken;
  }

  template <typename Part>
  std::optional<Part> Await(std::optional<Part> (WebSocketClient::*take)()) {
    std::optional<Part> part = (this->*take)();
    while (!part && Receive()) part = (this->*take)();
    return part;
  }

  const UniqueFd socket_;
  std::shared_ptr<SSL> tls_;
  std::string input_;
};

}  // namespace umwelt
