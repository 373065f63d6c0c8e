#include "services/gateway/play/unary_call.h"

#include <chrono>

#include "services/rpc/call_limiter.h"
#include "services/rpc/concurrency_limiter.h"

namespace umwelt {

UnaryCall::UnaryCall(PlayContext& context, const Service::PolledMethod& method,
                     grpc::ServerCompletionQueue& queue, Handoff& handoff)
    : context_(context), method_(method), handoff_(handoff) {
  call_.AsyncNotifyWhenDone(&done_tag_);
  method_.service->Await(method_.index, call_, stream_, queue, &called_tag_);
}

void UnaryCall::Sweep(Instant now) {
  if (request_by_ && now >= *request_by_) EndForLateRequest(call_, context_.options.hello_timeout);
  if (read_by_ && now >= *read_by_) call_.TryCancel();
}

void UnaryCall::OnCalled(bool /*ok*/) {
  origin_ = context_.service.Origin(call_);
  anonymous_ = context_.anonymous_calls.Add(call_, origin_);
  request_by_ = SteadyClock::now() + context_.options.hello_timeout;
  stream_.Read(&request_, &read_tag_);
}

void UnaryCall::OnRead(bool ok) {
  request_by_.reset();
  if (!ok) {
    OnAnswered(ok);
  } else if (method_.limiter != nullptr) {
    // A client that would time out in the queue is told when to try again instead.
    const auto margin = (call_.deadline() - std::chrono::system_clock::now()) / 10;
    method_.limiter->Post(
        origin_, [this](const absl::Status& turn) { Answer(turn); }, call_.deadline() - margin);
  } else {
    context_.workers.Post([this] { Answer(absl::OkStatus()); });
  }
}

void UnaryCall::OnAnswered(bool /*ok*/) {
  read_by_ = SteadyClock::now() + context_.options.close_grace;
  if (status_.ok()) {
    stream_.WriteAndFinish(response_, {}, status_, &finished_tag_);
  } else {
    stream_.Finish(status_, &finished_tag_);
  }
}

void UnaryCall::OnFinished(bool /*ok*/) { finished_ = true; }

void UnaryCall::OnDone(bool /*ok*/) { done_ = true; }

void UnaryCall::Answer(const absl::Status& turn) {
  if (!turn.ok()) {
    status_ = Service::Refuse(call_, turn);
  } else if (!done_ && !anonymous_->Evicted()) {
    anonymous_.reset();
    status_ = method_.handle(call_, request_, response_);
    anonymous_ = context_.anonymous_calls.Add(call_, origin_);
  }
  handoff_.Post(&answered_tag_);
}

}  // namespace umwelt
