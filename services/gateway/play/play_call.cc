#include "services/gateway/play/play_call.h"

#include <utility>

#include "services/rpc/queue_time.h"

namespace umwelt {

PlayCall::PlayCall(PlayContext& context, grpc::ServerCompletionQueue& queue, PollerInbox& inbox)
    : context_(context), queue_(queue), inbox_(inbox) {
  call_.AsyncNotifyWhenDone(&done_tag_);
  context_.service.play().Await(call_, stream_, queue_, &called_tag_);
}

void PlayCall::Sweep(Instant now) {
  if (finish_deadline_) AwaitHalfClose();
  connection_->Sweep(now);
}

void PlayCall::Stop(bool wait_for_results) {
  connection_->Stop(wait_for_results);
  if (finish_deadline_ && !wait_for_results) finish_deadline_ = Instant();
}

void PlayCall::Read() {
  reading_ = true;
  stream_.Read(&incoming_, &read_tag_);
}

void PlayCall::Write(std::string frame) {
  BufferOf(frame).Swap(&outgoing_);
  inbox_.Post(&frame_ready_tag_);
}

void PlayCall::WriteLast(std::string frame, const v1::Closed& closed) {
  last_status_.emplace(static_cast<grpc::StatusCode>(StatusCodeOf(closed.reason())),
                       closed.message());
  Write(std::move(frame));
}

void PlayCall::SetAlarm(SteadyClock::duration wait) {
  alarm_.Set(&queue_, QueueTimeIn(wait), &alarm_tag_);
}

void PlayCall::OnCalled(bool /*ok*/) {
  Transport& transport = *this;
  connection_.emplace(context_, transport, CallerOf(call_, context_.proxies)).Start();
}

void PlayCall::OnRead(bool ok) {
  reading_ = false;
  if (!ok) input_ended_ = true;
  if (finish_deadline_) return AwaitHalfClose();
  if (!ok) return connection_->OnInputEnded();
  const size_t size = incoming_.Length();
  v1::PlayRequest request;
  const absl::Status decoded = Decode(incoming_, request);
  connection_->OnRequest(decoded, std::move(request), size);
}

void PlayCall::OnFrameReady(bool /*ok*/) {
  if (!last_status_) {
    stream_.Write(outgoing_, &written_tag_);
  } else if (CameThroughProxy(call_) && !input_ended_) {
    stream_.Write(outgoing_, &last_written_tag_);
  } else {
    stream_.WriteAndFinish(outgoing_, {}, *last_status_, &written_tag_);
  }
  outgoing_.Clear();
}

void PlayCall::OnLastWritten(bool /*ok*/) {
  finish_deadline_ = SteadyClock::now() + context_.options.close_linger;
  AwaitHalfClose();
}

// HAProxy before 2.6.23 resets a stream that ends while its client may still send, and the client
// then drops the status and any unread frames. So the status waits for the client to stop sending,
// and its requests meanwhile are discarded. It is harmless that anybody can claim to be a proxy,
// since a closed stream and its connection can be evicted.
void PlayCall::AwaitHalfClose() {
  if (input_ended_ || finish_deadline_ <= SteadyClock::now()) {
    finish_deadline_.reset();
    stream_.Finish(last_status_.value(), &written_tag_);
  } else if (!reading_) {
    Read();
  }
}

}  // namespace umwelt
