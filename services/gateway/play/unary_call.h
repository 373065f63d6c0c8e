// One call of a unary method on the game port. It holds a thread only while its handler runs, so
// neither many calls nor slow clients can use up the threads.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include <grpcpp/completion_queue.h>
#include <grpcpp/server_context.h>

#include "services/gateway/play/async_call.h"
#include "services/gateway/play/play_context.h"
#include "services/gateway/play/poller_inbox.h"
#include "services/rpc/service.h"

namespace umwelt {

class UnaryCall final : public AsyncCall {
 public:
  UnaryCall(PlayContext& context, const Service::Method& method, grpc::ServerCompletionQueue& queue,
            PollerInbox& inbox);

  void Sweep(Instant now) override;
  void Cancel() override { call_.TryCancel(); }
  bool IsFinished() const override { return finished_ && done_; }

 private:
  void OnCalled(bool ok);
  void OnRead(bool ok);
  void OnAnswered(bool ok);
  void OnFinished(bool /*ok*/) { finished_ = true; }
  void OnDone(bool /*ok*/) { done_ = true; }

  // A ConcurrencyLimiter::Task.
  void Answer(const absl::Status& admitted);

  PlayContext& context_;
  const Service::Method& method_;
  PollerInbox& inbox_;
  grpc::ServerContext call_;
  Service::RawStream stream_{&call_};
  grpc::ByteBuffer request_;
  grpc::ByteBuffer response_;
  grpc::Status status_{grpc::INVALID_ARGUMENT, "the call ended with no request"};
  CallTag called_tag_{this, &UnaryCall::OnCalled};
  CallTag read_tag_{this, &UnaryCall::OnRead};
  CallTag answered_tag_{this, &UnaryCall::OnAnswered};
  CallTag finished_tag_{this, &UnaryCall::OnFinished};
  CallTag done_tag_{this, &UnaryCall::OnDone};
  Caller caller_;
  // Set except while the handler runs.
  std::unique_ptr<EvictionList::Ticket> anonymous_;
  // Set while the client has yet to send the request, and to read the response.
  std::optional<Instant> request_deadline_;
  std::optional<Instant> read_deadline_;
  bool finished_ = false;
  // Before the response, this means that the client has gone.
  std::atomic<bool> done_ = false;
};

}  // namespace umwelt
