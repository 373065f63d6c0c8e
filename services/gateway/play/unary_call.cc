#include "services/gateway/play/unary_call.h"

#include <chrono>

#include "services/rpc/call_limiter.h"

namespace umwelt {

UnaryCall::UnaryCall(PlayContext& context, const Service::Method& method,
                     grpc::ServerCompletionQueue& queue, PollerInbox& inbox)
    : context_(context), method_(method), inbox_(inbox) {
  call_.AsyncNotifyWhenDone(&done_tag_);
  method_.Await(call_, stream_, queue, &called_tag_);
}

void UnaryCall::Sweep(Instant now) {
  if (request_deadline_ && now >= *request_deadline_)
    EndForLateRequest(call_, context_.options.hello_timeout);
  if (read_deadline_ && now >= *read_deadline_) Cancel();
}

void UnaryCall::OnCalled(bool /*ok*/) {
  caller_ = CallerOf(call_, context_.proxies);
  anonymous_ = context_.anonymous_calls.Add(caller_, call_);
  request_deadline_ = SteadyClock::now() + context_.options.hello_timeout;
  stream_.Read(&request_, &read_tag_);
}

void UnaryCall::OnRead(bool ok) {
  request_deadline_.reset();
  if (!ok) return OnAnswered(ok);
  // A client that would time out in the queue is told when to try again instead.
  const auto margin = (call_.deadline() - std::chrono::system_clock::now()) / 10;
  context_.Schedule(
      method_.limiter, caller_, [this](const absl::Status& admitted) { Answer(admitted); },
      call_.deadline() - margin);
}

void UnaryCall::OnAnswered(bool /*ok*/) {
  read_deadline_ = SteadyClock::now() + context_.options.close_grace;
  if (status_.ok()) {
    stream_.WriteAndFinish(response_, {}, status_, &finished_tag_);
  } else {
    stream_.Finish(status_, &finished_tag_);
  }
}

void UnaryCall::Answer(const absl::Status& admitted) {
  if (!admitted.ok()) {
    status_ = ToGrpc(admitted, call_);
  } else if (!done_ && !anonymous_->Evicted()) {
    anonymous_.reset();
    const auto keep = [this](const Service::Message& response) {
      response_ = BufferOf(response.SerializeAsString());
      return true;
    };
    status_ = ToGrpc(method_.Run(caller_, request_, keep), call_);
    anonymous_ = context_.anonymous_calls.Add(caller_, call_);
  }
  inbox_.Post(&answered_tag_);
}

}  // namespace umwelt
