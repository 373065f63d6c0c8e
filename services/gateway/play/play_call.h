// Game.Play over gRPC: the operations of one call.
#pragma once

#include <optional>
#include <string>

#include <grpcpp/alarm.h>
#include <grpcpp/completion_queue.h>
#include <grpcpp/server_context.h>

#include "services/gateway/play/async_call.h"
#include "services/gateway/play/play_connection.h"
#include "services/gateway/play/poller_inbox.h"

namespace umwelt {

class PlayCall final : public AsyncCall, private PlayConnection::Transport {
 public:
  PlayCall(PlayContext& context, grpc::ServerCompletionQueue& queue, PollerInbox& inbox);

  void Sweep(Instant now) override;
  void Stop(bool wait_for_results) override;
  void Cancel() override { call_.TryCancel(); }
  bool IsFinished() const override { return !reading_ && connection_->IsFinished(); }

 private:
  void Read() override;
  void Write(std::string frame) override;
  void WriteLast(std::string frame, const v1::Closed& closed) override;
  void Wake() override { inbox_.Post(&woken_tag_); }
  void SetAlarm(SteadyClock::duration wait) override;
  void CancelAlarm() override { alarm_.Cancel(); }
  void Evict(const absl::Status& why) override { EndCall(call_.c_call(), why); }

  void OnCalled(bool ok);
  void OnRead(bool ok);
  void OnFrameReady(bool ok);
  void OnLastWritten(bool ok);
  void OnWritten(bool ok) { connection_->OnWritten(ok); }
  void OnWoken(bool /*ok*/) { connection_->OnWoken(); }
  void OnAlarm(bool /*ok*/) { connection_->OnAlarm(); }
  void OnDone(bool /*ok*/) { connection_->OnEnded(call_.IsCancelled()); }

  void AwaitHalfClose();

  PlayContext& context_;
  grpc::ServerCompletionQueue& queue_;
  PollerInbox& inbox_;
  grpc::ServerContext call_;
  GameService::RawStream stream_{&call_};
  grpc::ByteBuffer incoming_;
  // The frame that is being handed off, and the status to end with if it is the last.
  grpc::ByteBuffer outgoing_;
  std::optional<grpc::Status> last_status_;
  grpc::Alarm alarm_;
  CallTag called_tag_{this, &PlayCall::OnCalled};
  CallTag read_tag_{this, &PlayCall::OnRead};
  CallTag frame_ready_tag_{this, &PlayCall::OnFrameReady};
  CallTag last_written_tag_{this, &PlayCall::OnLastWritten};
  CallTag written_tag_{this, &PlayCall::OnWritten};
  CallTag woken_tag_{this, &PlayCall::OnWoken};
  CallTag alarm_tag_{this, &PlayCall::OnAlarm};
  CallTag done_tag_{this, &PlayCall::OnDone};
  // Set between the last frame and the status.
  std::optional<Instant> finish_deadline_;
  bool reading_ = false;
  bool input_ended_ = false;
  // Set once a client has called.
  std::optional<PlayConnection> connection_;
};

}  // namespace umwelt
