// The server's end of a WebSocket.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "services/net/client_limits.h"

namespace umwelt {

struct WebSocketOptions {
  std::string subprotocol;
  // Whether it sends text messages, or binary ones.
  bool text = false;
  // A larger one closes the socket with code 1009.
  size_t max_message_bytes = 0;
  // A client that is silent for the first is pinged, and must answer within the second.
  std::chrono::milliseconds ping_interval{};
  std::chrono::milliseconds ping_timeout{};
  // The client's pings and pongs. Beyond this, it is disconnected.
  Rate control_frames;
};

// Only the thread that runs its io_context may use it.
class WebSocket {
 public:
  using Opened = std::function<void(std::shared_ptr<WebSocket>)>;

  static constexpr uint16_t kNormalClosure = 1000;

  // Must last until it has had OnEnded, and OnWritten for each Write.
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void OnMessage(std::string_view message, bool text) = 0;
    virtual void OnWritten(bool ok) = 0;
    // The socket is closed. No OnMessage follows.
    virtual void OnEnded() = 0;
  };

  virtual ~WebSocket() = default;

  // Before anything else.
  virtual void Start(Listener& listener) = 0;

  // One of each at a time. The client's pings, and its closing, are seen only during a Read.
  virtual void Read() = 0;
  virtual void Write(std::string message) = 0;

  // Sends a Close frame after any Write, with as much of `reason` as fits. Messages that come are
  // discarded. The socket ends when the client answers, or after `linger`.
  virtual void Close(uint16_t code, std::string_view reason, std::chrono::milliseconds linger) = 0;
  // Ends the socket now, unless it has ended.
  virtual void Drop() = 0;
};

}  // namespace umwelt
