#include "services/http/beast_websocket.h"

#include <string>
#include <utility>

#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "actors/rules/language/text.h"
#include "services/net/throttle.h"

namespace umwelt {
namespace {

namespace websocket = boost::beast::websocket;

constexpr size_t kMaxCloseReasonBytes = 123;
// What a socket keeps of its read buffer between messages.
constexpr size_t kKeptBufferBytes = 4096;

// The whole characters that fit.
std::string_view Fit(std::string_view text, size_t max_bytes) {
  text = text.substr(0, max_bytes);
  while (!IsValidUtf8(text)) text.remove_suffix(1);
  return text;
}

class BeastWebSocket final : public WebSocket, public std::enable_shared_from_this<BeastWebSocket> {
 public:
  BeastWebSocket(std::shared_ptr<ClientStream> stream, WebSocketOptions options)
      : options_(std::move(options)), stream_(std::move(stream)) {
    socket_.text(options_.text);
    socket_.read_message_max(options_.max_message_bytes);
    // A message is then one system call, straight from its string.
    socket_.auto_fragment(false);
    socket_.control_callback([this](auto /*type*/, auto /*payload*/) { OnControlFrame(); });
    socket_.set_option(websocket::stream_base::decorator([this](websocket::response_type& answer) {
      answer.set(boost::beast::http::field::sec_websocket_protocol, options_.subprotocol);
      answer.set(boost::beast::http::field::server, "umwelt");
    }));
  }

  template <typename Request>
  void Accept(const Request& request, std::chrono::milliseconds timeout, Opened opened) {
    After(timeout, &BeastWebSocket::Drop);
    socket_.async_accept(
        request, [self = shared_from_this(), opened = std::move(opened)](SocketError error) {
          error || self->ended_ ? self->Drop() : opened(self);
        });
  }

  void Start(Listener& listener) override {
    listener_ = &listener;
    After(options_.ping_interval, &BeastWebSocket::PingIfSilent);
  }

  void Read() override {
    if (closing_ || ended_) return;
    reading_ = heard_ = true;
    socket_.async_read(input_, [self = shared_from_this()](SocketError error, size_t /*bytes*/) {
      self->reading_ = false;
      error ? self->Drop() : self->OnRead();
    });
  }

  void Write(std::string message) override {
    output_ = std::move(message);
    socket_.async_write(asio::buffer(output_),
                        [self = shared_from_this()](SocketError error, size_t /*bytes*/) {
                          std::string().swap(self->output_);
                          // While closing, the Close frame may still be on its way.
                          if (error && !self->closing_) self->Drop();
                          self->listener_->OnWritten(!error);
                        });
  }

  void Close(uint16_t code, std::string_view reason, std::chrono::milliseconds linger) override {
    if (ended_ || std::exchange(closing_, true)) return;
    After(linger, &BeastWebSocket::Drop);
    socket_.async_close(
        {static_cast<websocket::close_code>(code), Fit(reason, kMaxCloseReasonBytes)},
        [self = shared_from_this()](SocketError /*error*/) { self->Drop(); });
  }

  void Drop() override {
    if (std::exchange(ended_, true)) return;
    stream_->Close();
    timer_.cancel();
    if (listener_ != nullptr) listener_->OnEnded();
  }

 private:
  // Replaces the step that was set before.
  void After(std::chrono::milliseconds wait, void (BeastWebSocket::*step)()) {
    timer_.expires_after(wait);
    timer_.async_wait([self = shared_from_this(), step, number = ++steps_](SocketError /*error*/) {
      if (number == self->steps_ && !self->ended_) ((*self).*step)();
    });
  }

  // The listener may begin the next read, which may fill the buffer at once.
  void OnRead() {
    if (closing_ || ended_) return;
    const std::string message(static_cast<const char*>(input_.data().data()), input_.size());
    input_.clear();
    if (input_.capacity() > kKeptBufferBytes) input_.shrink_to_fit();
    listener_->OnMessage(message, socket_.got_text());
  }

  void OnControlFrame() {
    if (!closing_ && !ended_) ListenAgain();
    const Instant now = SteadyClock::now();
    if (control_frames_.Wait(options_.control_frames, now) > SteadyClock::duration::zero()) Drop();
    control_frames_.Charge(options_.control_frames, now);
  }

  // Beast's own pings set a timer at every read, and take a socket that is not being read for dead.
  bool IsSilent() const { return reading_ && !heard_; }

  void PingIfSilent() {
    if (!IsSilent()) return ListenAgain();
    After(options_.ping_timeout, &BeastWebSocket::DropIfSilent);
    if (std::exchange(pinging_, true)) return;
    socket_.async_ping({}, [self = shared_from_this()](SocketError) { self->pinging_ = false; });
  }

  void DropIfSilent() { IsSilent() ? Drop() : ListenAgain(); }

  void ListenAgain() {
    heard_ = false;
    After(options_.ping_interval, &BeastWebSocket::PingIfSilent);
  }

  const WebSocketOptions options_;
  const std::shared_ptr<ClientStream> stream_;
  websocket::stream<ClientStream&, /*deflateSupported=*/false> socket_{*stream_};
  asio::steady_timer timer_{stream_->get_executor()};
  uint64_t steps_ = 0;
  Listener* listener_ = nullptr;
  boost::beast::flat_buffer input_;
  std::string output_;
  TokenBucket control_frames_;
  bool reading_ = false;
  // Whether the client has sent anything since ListenAgain.
  bool heard_ = false;
  bool pinging_ = false;
  bool closing_ = false;
  bool ended_ = false;
};

}  // namespace

void AcceptWebSocket(std::shared_ptr<ClientStream> stream,
                     const boost::beast::http::request<boost::beast::http::string_body>& request,
                     WebSocketOptions options, std::chrono::milliseconds timeout,
                     WebSocket::Opened opened) {
  std::make_shared<BeastWebSocket>(std::move(stream), std::move(options))
      ->Accept(request, timeout, std::move(opened));
}

}  // namespace umwelt
