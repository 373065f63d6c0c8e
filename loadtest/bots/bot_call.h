// One call of Game.Play. Unlike the client library's stream, it shares its completion queue with
// thousands of others, and leaves frames encoded.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include "umwelt/v1/game.pb.h"

namespace umwelt::load {

class BotCall {
 public:
  enum class Operation { kStart, kRead, kWrite, kFinish };
  // What each event of the queue points to.
  struct Tag {
    int bot;
    Operation operation;
  };

  BotCall(int bot, const std::shared_ptr<grpc::Channel>& channel, grpc::CompletionQueue& queue)
      : tags_{{{bot, Operation::kStart},
               {bot, Operation::kRead},
               {bot, Operation::kWrite},
               {bot, Operation::kFinish}}},
        stream_(Stub(channel).PrepareCall(&context_, "/umwelt.v1.Game/Play", &queue)) {
    stream_->StartCall(Begin(Operation::kStart));
  }

  bool writable() const { return !writing_ && !writes_closed_; }
  void Write(const v1::PlayRequest& request) {
    writing_ = true;
    stream_->Write(request, Begin(Operation::kWrite));
  }
  void CloseWrites() {
    writes_closed_ = true;
    stream_->WritesDone(Begin(Operation::kWrite));
  }
  void Cancel() { context_.TryCancel(); }

  // Handles an event. Returns whether that has put a frame in `frame`.
  bool Complete(Operation operation, bool ok, grpc::Slice& frame) {
    --outstanding_;
    writes_closed_ |= !ok;
    if (operation == Operation::kStart || operation == Operation::kWrite) writing_ = false;
    if (operation == Operation::kWrite || operation == Operation::kFinish) return false;
    if (!ok) {
      stream_->Finish(&status_, Begin(Operation::kFinish));
      return false;
    }
    // Most frames are in one slice, which need not be copied.
    const bool has_frame =
        operation == Operation::kRead &&
        (incoming_.TrySingleSlice(&frame).ok() || incoming_.DumpToSingleSlice(&frame).ok());
    stream_->Read(&incoming_, Begin(Operation::kRead));
    return has_frame;
  }

  // Only then may the call be destroyed.
  bool ended() const { return outstanding_ == 0; }
  const grpc::Status& status() const { return status_; }

 private:
  using Stub = grpc::TemplatedGenericStub<v1::PlayRequest, grpc::ByteBuffer>;

  Tag* Begin(Operation operation) {
    ++outstanding_;
    return &tags_[static_cast<size_t>(operation)];
  }

  std::array<Tag, 4> tags_;
  grpc::ClientContext context_;
  const std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::PlayRequest, grpc::ByteBuffer>> stream_;
  grpc::ByteBuffer incoming_;
  grpc::Status status_;
  int outstanding_ = 0;
  // Starting the call counts as a write.
  bool writing_ = true;
  bool writes_closed_ = false;
};

}  // namespace umwelt::load
