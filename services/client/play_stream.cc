#include "services/client/play_stream.h"

#include <utility>

#include "services/client/channel.h"

namespace umwelt {

bool NextEvent(grpc::CompletionQueue& queue, std::chrono::steady_clock::time_point deadline,
               void*& tag, bool& ok) {
  const auto left =
      std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  return queue.AsyncNext(&tag, &ok, gpr_time_from_millis(left.count(), GPR_TIMESPAN)) ==
         grpc::CompletionQueue::GOT_EVENT;
}

ClientPlayStream::ClientPlayStream(const std::shared_ptr<grpc::Channel>& channel,
                                   grpc::CompletionQueue& queue)
    : queue_(queue),
      stub_(v1::Game::NewStub(channel)),
      call_(stub_->AsyncPlay(&context_, &queue, &writing_)) {
  call_->Read(&incoming_, &incoming_);
}

ClientPlayStream::~ClientPlayStream() {
  if (!ended()) context_.TryCancel();
  while (!ended()) Wait(std::chrono::steady_clock::now() + std::chrono::seconds(1));
}

void ClientPlayStream::Write(const v1::PlayRequest& request) {
  writing_ = true;
  call_->Write(request, &writing_);
}

void ClientPlayStream::CloseWrites() {
  writing_ = writes_closed_ = true;
  call_->WritesDone(&writing_);
}

std::optional<v1::PlayResponse> ClientPlayStream::Wait(
    std::chrono::steady_clock::time_point deadline) {
  void* tag = nullptr;
  bool ok = false;
  if (!NextEvent(queue_, deadline, tag, ok)) return std::nullopt;
  if (tag == &writing_) {
    writing_ = false;
    writes_closed_ |= !ok;
  } else if (tag == &status_) {
    finished_ = true;
  } else if (tag == &incoming_ && ok) {
    v1::PlayResponse frame = std::exchange(incoming_, {});
    call_->Read(&incoming_, &incoming_);
    return frame;
  } else if (tag == &incoming_) {
    writes_closed_ = true;
    call_->Finish(&status_, &status_);
  }
  return std::nullopt;
}

absl::Status ClientPlayStream::status() const { return FromGrpc(status_); }

}  // namespace umwelt
