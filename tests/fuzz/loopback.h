// The gateway's own Play calls, and a client for them, with no socket between. It does the poller's
// work on the caller's thread, since actors in virtual time can have only one.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "services/gateway/play/play_call.h"
#include "tests/fuzz/test_world.h"

namespace umwelt::fuzz {

class Loopback {
 public:
  // `receive` gets each frame.
  Loopback(TestWorld& test_world, GatewayOptions options,
           std::function<void(const std::string&)> receive);
  ~Loopback();

  bool connected() const { return call_ != nullptr; }
  void Connect();
  // Returns once the gateway has read it. The actors run only if it will not read before they do.
  void Send(const std::string& bytes);
  void HalfClose();
  // Returns once the gateway has ended the call.
  grpc::Status AwaitEnd();
  void Wait(Millis span);

 private:
  // One of the client's. Its address is its tag.
  struct Operation {
    void* Begin() {
      pending = true;
      return this;
    }

    bool pending = false;
  };

  void Await(const char* what, const std::function<bool()>& done);
  // Handles whatever is ready, or becomes so by `deadline`.
  void Poll(gpr_timespec deadline);
  void Dispatch(void* tag, bool ok);

  TestWorld& test_world_;
  const GatewayOptions options_;
  const std::function<void(const std::string&)> receive_;
  Accounts accounts_;
  GameService service_;
  ConnectionTracker connections_;
  PlayContext context_;
  grpc::ServerBuilder builder_;
  const std::unique_ptr<grpc::ServerCompletionQueue> queue_ = builder_.AddCompletionQueue();
  const std::unique_ptr<grpc::Server> server_ = builder_.RegisterService(&service_).BuildAndStart();
  PollerInbox inbox_{*queue_};
  std::unique_ptr<PlayCall> call_;

  grpc::GenericStub stub_{server_->InProcessChannel({})};
  std::unique_ptr<grpc::ClientContext> client_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  grpc::ByteBuffer frame_;
  Operation reading_;
  Operation sending_;
};

}  // namespace umwelt::fuzz
