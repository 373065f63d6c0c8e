// A Game service on loopback, whose every frame the test writes.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>

#include <google/protobuf/text_format.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "umwelt/v1/game.grpc.pb.h"

namespace umwelt {

inline v1::PlayResponse FrameOf(const std::string& text) {
  v1::PlayResponse frame;
  if (!google::protobuf::TextFormat::ParseFromString(text, &frame)) throw std::runtime_error(text);
  return frame;
}

// Hands values from one thread to another, which waits for them.
template <typename Value>
class BlockingQueue {
 public:
  void Put(Value value) {
    const std::lock_guard guard(mutex_);
    values_.push_back(std::move(value));
    filled_.notify_all();
  }

  Value Take() {
    std::unique_lock lock(mutex_);
    if (!filled_.wait_for(lock, std::chrono::minutes(1), [&] { return !values_.empty(); })) {
      throw std::runtime_error("what the test waited for never came");
    }
    Value value = std::move(values_.front());
    values_.pop_front();
    return value;
  }

 private:
  std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<Value> values_;
};

// The server's end of one stream. It breaks when this is destroyed.
class FakeCall {
 public:
  using Stream = grpc::ServerReaderWriter<v1::PlayResponse, v1::PlayRequest>;

  FakeCall(Stream& stream, std::promise<grpc::Status> finish)
      : stream_(stream), finish_(std::move(finish)) {}
  FakeCall(const FakeCall&) = delete;
  FakeCall& operator=(const FakeCall&) = delete;
  ~FakeCall() { finish_.set_value(status); }

  // The next request in protobuf's text form, or "end".
  std::string Read() {
    v1::PlayRequest request;
    return stream_.Read(&request) ? request.ShortDebugString() : "end";
  }

  void Write(const std::string& frame) { stream_.Write(FrameOf(frame)); }

  // By default its heartbeat is too slow to matter.
  void Welcome(int next_id, const std::string& more = "", int heartbeat_ms = 600'000) {
    Write("welcome { next_command_id: " + std::to_string(next_id) +
          " heartbeat_ms: " + std::to_string(heartbeat_ms) + " } " + more);
  }

  std::string hello;
  grpc::Status status{grpc::UNAVAILABLE, "cut"};

 private:
  Stream& stream_;
  std::promise<grpc::Status> finish_;
};

class FakeGame final : public v1::Game::Service {
 public:
  FakeGame() {
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port_);
    server_ = builder.RegisterService(this).BuildAndStart();
  }
  ~FakeGame() override { Stop(); }

  void Stop() { server_->Shutdown(std::chrono::system_clock::now()); }
  std::string address() const { return "127.0.0.1:" + std::to_string(port_); }

  // Waits for the next stream, and reads its first request.
  std::shared_ptr<FakeCall> Accept() {
    const auto pending = pending_calls_.Take();
    std::promise<grpc::Status> finish;
    pending->finish.set_value(finish.get_future());
    auto call = std::make_shared<FakeCall>(*pending->stream, std::move(finish));
    call->hello = call->Read();
    return call;
  }

 private:
  struct PendingCall {
    FakeCall::Stream* stream;
    std::promise<std::future<grpc::Status>> finish;
  };

  grpc::Status Login(grpc::ServerContext* /*context*/, const v1::LoginRequest* request,
                     v1::LoginResponse* response) override {
    const std::lock_guard guard(mutex_);
    const auto account = passwords_.find(request->name());
    if (account == passwords_.end() || account->second != request->password())
      return {grpc::UNAUTHENTICATED, "wrong name or password"};
    response->set_token("login");
    return grpc::Status::OK;
  }

  grpc::Status Register(grpc::ServerContext* /*context*/, const v1::RegisterRequest* request,
                        v1::RegisterResponse* response) override {
    const std::lock_guard guard(mutex_);
    if (request->password().size() < 6) return {grpc::INVALID_ARGUMENT, "too short\x1b[2J"};
    if (!passwords_.emplace(request->name(), request->password()).second)
      return {grpc::ALREADY_EXISTS, "taken"};
    response->set_token("new " + request->kind());
    return grpc::Status::OK;
  }

  grpc::Status Play(grpc::ServerContext* context, FakeCall::Stream* stream) override {
    const auto pending = std::make_shared<PendingCall>(PendingCall{.stream = stream});
    auto accepted = pending->finish.get_future();
    pending_calls_.Put(pending);
    // The synchronous API has no other way to learn of a cancellation.
    while (accepted.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
      if (context->IsCancelled()) return grpc::Status::CANCELLED;
    }
    return accepted.get().get();
  }

  int port_ = 0;
  std::mutex mutex_;
  std::map<std::string, std::string> passwords_ = {{"Ann", "sesame"}};
  BlockingQueue<std::shared_ptr<PendingCall>> pending_calls_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace umwelt
