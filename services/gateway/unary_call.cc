#include "services/gateway/unary_call.h"

namespace umwelt {

UnaryCall::UnaryCall(PlayContext& context, const Service::PolledMethod& method,
                     grpc::ServerCompletionQueue& queue, Handoff& handoff)
    : context_(context), method_(method), handoff_(handoff) {
  method_.service->Await(method_.index, call_, stream_, queue, &called_tag_);
}

void UnaryCall::OnCalled(bool /*ok*/) {
  anonymous_ = context_.anonymous_calls.Add(call_, context_.service.Origin(call_));
  stream_.Read(&request_, &read_tag_);
}

void UnaryCall::OnRead(bool ok) {
  if (ok) {
    context_.workers.Post([this] { Answer(); });
  } else {
    OnAnswered(ok);
  }
}

void UnaryCall::OnAnswered(bool /*ok*/) {
  if (status_.ok()) {
    stream_.WriteAndFinish(response_, {}, status_, &finished_tag_);
  } else {
    stream_.Finish(status_, &finished_tag_);
  }
}

void UnaryCall::OnFinished(bool /*ok*/) { over_ = true; }

void UnaryCall::Answer() {
  if (!anonymous_->Evicted()) {
    anonymous_.reset();
    status_ = method_.handle(call_, request_, response_);
    anonymous_ = context_.anonymous_calls.Add(call_, context_.service.Origin(call_));
  }
  handoff_.Post(&answered_tag_);
}

}  // namespace umwelt
