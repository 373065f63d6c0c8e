// Game.Play over a WebSocket.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <boost/asio/steady_timer.hpp>

#include "services/gateway/play/async_call.h"
#include "services/gateway/play/play_connection.h"
#include "services/gateway/web/web_poller.h"
#include "services/http/websocket.h"

namespace umwelt {

class WebSocketCall final : public AsyncCall,
                            private PlayConnection::Transport,
                            private WebSocket::Listener {
 public:
  // With `json`, messages are JSON both ways. Otherwise a frame is sent as the outbox has made it.
  WebSocketCall(PlayContext& context, WebPoller& poller, std::shared_ptr<WebSocket> socket,
                Caller caller, bool json);

  void Sweep(Instant now) override { connection_.Sweep(now); }
  void Stop(bool wait_for_results) override;
  void Cancel() override { socket_->Drop(); }
  bool IsFinished() const override { return connection_.IsFinished(); }

 private:
  void Read() override { socket_->Read(); }
  void Write(std::string frame) override;
  void WriteLast(std::string frame, const v1::Closed& closed) override;
  void Wake() override;
  void SetAlarm(SteadyClock::duration wait) override;
  void CancelAlarm() override { alarm_.cancel(); }
  void Evict(const absl::Status& why) override;

  void OnMessage(std::string_view message, bool text) override;
  void OnWritten(bool ok) override;
  void OnEnded() override { connection_.OnEnded(/*cut_short=*/!last_written_); }

  void Send(std::string frame);

  const GatewayOptions& options_;
  WebPoller& poller_;
  const std::shared_ptr<WebSocket> socket_;
  const bool json_;
  boost::asio::steady_timer alarm_{poller_.io()};
  // Set once the last frame is being written.
  std::optional<v1::Closed> closed_;
  bool last_written_ = false;
  bool input_ended_ = false;
  PlayConnection connection_;
};

}  // namespace umwelt
