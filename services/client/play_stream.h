// One call of Game.Play, made to look like a socket.
#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include <absl/status/status.h>
#include <grpcpp/client_context.h>
#include <grpcpp/completion_queue.h>

#include "umwelt/v1/game.grpc.pb.h"

namespace umwelt {

// Waits for one event of `queue`, and returns false if `deadline` comes first.
bool NextEvent(grpc::CompletionQueue& queue, std::chrono::steady_clock::time_point deadline,
               void*& tag, bool& ok);

// Keeps gRPC's rules: one read and one write outstanding, one Finish, and nothing left in the
// queue. For one thread. Any other event in the queue ends a wait early.
class ClientPlayStream {
 public:
  ClientPlayStream(const std::shared_ptr<grpc::Channel>& channel, grpc::CompletionQueue& queue);
  ClientPlayStream(const ClientPlayStream&) = delete;
  ClientPlayStream& operator=(const ClientPlayStream&) = delete;
  // Cancels the call if it has not ended.
  ~ClientPlayStream();

  bool writable() const { return !writing_ && !writes_closed_; }
  void Write(const v1::PlayRequest& request);
  void CloseWrites();

  // Waits until something happens, which may be a frame, or until `deadline`.
  std::optional<v1::PlayResponse> Wait(std::chrono::steady_clock::time_point deadline);

  bool ended() const { return finished_ && !writing_; }
  absl::Status status() const;

 private:
  grpc::CompletionQueue& queue_;
  const std::unique_ptr<v1::Game::Stub> stub_;
  grpc::ClientContext context_;
  const std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::PlayRequest, v1::PlayResponse>> call_;
  // The addresses of these three are the tags of their operations.
  bool writing_ = true;
  v1::PlayResponse incoming_;
  grpc::Status status_;
  bool writes_closed_ = false;
  bool finished_ = false;
};

}  // namespace umwelt
