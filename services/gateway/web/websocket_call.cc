#include "services/gateway/web/websocket_call.h"

#include <utility>

#include "services/gateway/web/web_json.h"

namespace umwelt {
namespace {

// RFC 6455 leaves the codes from here to applications.
constexpr uint16_t kFirstPrivateCode = 4000;
// Time for the Close frame to leave, if the client is reading.
constexpr Millis kEvictionLinger(250);

uint16_t CloseCodeOf(absl::StatusCode code) {
  if (code == absl::StatusCode::kOk) return WebSocket::kNormalClosure;
  return kFirstPrivateCode + static_cast<uint16_t>(code);
}

// A frame is a series of messages, and only parsing merges them. Converted directly, it could have
// a key twice.
std::string FrameAsJson(const std::string& frame) {
  v1::PlayResponse response;
  response.ParseFromString(frame);
  return EncodeJson(response);
}

}  // namespace

WebSocketCall::WebSocketCall(PlayContext& context, WebPoller& poller,
                             std::shared_ptr<WebSocket> socket, Caller caller, bool json)
    : options_(context.options),
      poller_(poller),
      socket_(std::move(socket)),
      json_(json),
      connection_(context, *this, std::move(caller)) {
  socket_->Start(*this);
  connection_.Start();
}

void WebSocketCall::Stop(bool wait_for_results) {
  connection_.Stop(wait_for_results);
  if (last_written_ && !wait_for_results) socket_->Drop();
}

void WebSocketCall::Write(std::string frame) {
  poller_.Post([this, frame = std::move(frame)]() mutable { Send(std::move(frame)); });
}

void WebSocketCall::WriteLast(std::string frame, const v1::Closed& closed) {
  poller_.Post([this, frame = std::move(frame), closed = closed]() mutable {
    closed_ = std::move(closed);
    Send(std::move(frame));
  });
}

void WebSocketCall::Wake() {
  poller_.Post([this] { connection_.OnWoken(); });
}

void WebSocketCall::SetAlarm(SteadyClock::duration wait) {
  alarm_.expires_after(wait);
  alarm_.async_wait([this](boost::system::error_code /*cancelled*/) { connection_.OnAlarm(); });
}

// The call may be gone by the time that this runs.
void WebSocketCall::Evict(const absl::Status& why) {
  poller_.Post([socket = socket_, why] {
    socket->Close(CloseCodeOf(why.code()), std::string(why.message()), kEvictionLinger);
  });
}

void WebSocketCall::OnMessage(std::string_view message, bool text) {
  if (input_ended_) return;
  // A WebSocket has no half-close, so this stands for one. An empty binary message is a request.
  if (text && message.empty()) {
    input_ended_ = true;
    // To notice if the client goes.
    socket_->Read();
    return connection_.OnInputEnded();
  }
  v1::PlayRequest request;
  const absl::Status decoded = json_ ? DecodeJson(message, request) : Decode(message, request);
  connection_.OnRequest(decoded, std::move(request), message.size());
}

void WebSocketCall::OnWritten(bool ok) {
  if (ok && closed_) {
    last_written_ = true;
    socket_->Close(CloseCodeOf(StatusCodeOf(closed_->reason())), closed_->message(),
                   options_.close_linger);
  }
  connection_.OnWritten(ok);
}

void WebSocketCall::Send(std::string frame) {
  socket_->Write(json_ ? FrameAsJson(frame) : std::move(frame));
}

}  // namespace umwelt
