#include <linux/sockios.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <array>
#include <optional>
#include <utility>

#include "services/gateway/web/web_json.h"
#include "services/gateway/web/web_routes.h"
#include "tests/fuzz/loopback.h"
#include "tests/fuzz/target.h"
#include "tests/support/websocket_client.h"

namespace umwelt::fuzz {
namespace {

class WebLoopback final : public Loopback {
 public:
  WebLoopback(TestWorld& test_world, GatewayOptions options, bool json, Receiver receive)
      : Loopback(test_world, std::move(options)), json_(json), receive_(std::move(receive)) {}

  bool connected() const override { return client_.has_value(); }

  void Connect() override {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) Fail("no sockets");
    client_.emplace(UniqueFd(ends[0]));
    routes_.Serve(poller_, UniqueFd(ends[1]), /*tls=*/nullptr, "fuzzer");
    client_->SendHandshake(json_ ? "umwelt.v1.json" : "umwelt.v1.proto");
    Await("the handshake", [this] { return upgraded_; });
  }

  // A text message that is not UTF-8 would not reach the gateway.
  void Send(const std::string& bytes) override { SendFrame(WebSocketClient::kBinary, bytes); }
  void HalfClose() override { SendFrame(WebSocketClient::kText, ""); }

  absl::StatusCode AwaitEnd() override {
    Await("the Close frame", [this] { return close_code_.has_value(); });
    client_.reset();
    upgraded_ = false;
    Await("the call to end", [this] { return poller_.calls().empty(); });
    const int code = *std::exchange(close_code_, std::nullopt);
    return code == 1000 ? absl::StatusCode::kOk : static_cast<absl::StatusCode>(code - 4000);
  }

 private:
  void SendFrame(WebSocketClient::Opcode opcode, const std::string& payload) {
    client_->Send(opcode, payload);
    Await("a request to be read", [this] {
      int unread = 0;
      return ioctl(client_->socket(), SIOCOUTQ, &unread) == 0 && unread == 0;
    });
  }

  void Poll(Millis wait) override {
    poller_.io().restart();
    if (wait > Millis(0)) poller_.io().run_one_for(wait);
    for (bool busy = true; busy;) {
      poller_.io().restart();
      poller_.io().poll();
      busy = client_ && client_->Readable() && client_->Receive();
      if (busy) HandleInput();
    }
    poller_.calls().RemoveFinished();
  }

  void HandleInput() {
    if (!upgraded_) {
      const std::optional<std::string> head = client_->TakeHttpHead();
      if (!head) return;
      if (!head->starts_with("HTTP/1.1 101")) Fail("the handshake was refused: {}", *head);
      upgraded_ = true;
    }
    while (const std::optional<WebSocketClient::Frame> frame = client_->TakeFrame()) {
      if (frame->opcode == WebSocketClient::kClose) {
        close_code_ = frame->code();
      } else if (frame->opcode != WebSocketClient::kPing) {
        receive_(json_ ? FromJsonFrame(frame->payload) : frame->payload);
      }
    }
  }

  static std::string FromJsonFrame(const std::string& json) {
    v1::PlayResponse frame;
    if (!DecodeJson(json, frame).ok()) Fail("a frame is not JSON: {}", json);
    return frame.SerializeAsString();
  }

  const bool json_;
  const Receiver receive_;
  const WebRoutes routes_{context(), AllowedOrigins()};
  WebPoller poller_{context().options};
  std::optional<WebSocketClient> client_;
  bool upgraded_ = false;
  std::optional<int> close_code_;
};

}  // namespace

std::unique_ptr<Loopback> Loopback::OverWebSocket(TestWorld& test_world, GatewayOptions options,
                                                  bool json, Receiver receive) {
  return std::make_unique<WebLoopback>(test_world, std::move(options), json, std::move(receive));
}

}  // namespace umwelt::fuzz
