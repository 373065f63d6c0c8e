#include <mutex>
#include <utility>

#include <grpc/grpc.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "services/gateway/play/play_call.h"
#include "services/rpc/queue_time.h"
#include "tests/fuzz/loopback.h"
#include "tests/fuzz/target.h"

namespace umwelt::fuzz {
namespace {

class GrpcLoopback final : public Loopback {
 public:
  GrpcLoopback(TestWorld& test_world, GatewayOptions options, Receiver receive)
      : Loopback(test_world, std::move(options)), receive_(std::move(receive)) {}

  ~GrpcLoopback() override {
    server_->Shutdown();
    queue_->Shutdown();
    void* tag = nullptr;
    for (bool ok = false; queue_->Next(&tag, &ok);) {
    }
  }

  bool connected() const override { return call_ != nullptr; }

  void Connect() override {
    call_ = std::make_unique<PlayCall>(context(), *queue_, inbox_);
    client_ = std::make_unique<grpc::ClientContext>();
    stream_ = stub_.PrepareCall(client_.get(), "/umwelt.v1.Game/Play", queue_.get());
    stream_->StartCall(sending_.Begin());
    Await("the call to start", [this] { return !sending_.pending; });
    stream_->Read(&frame_, reading_.Begin());
  }

  void Send(const std::string& bytes) override {
    stream_->Write(BufferOf(bytes), sending_.Begin());
    Await("a request to be read", [this] { return !sending_.pending; });
  }

  void HalfClose() override {
    stream_->WritesDone(sending_.Begin());
    Await("the end of the requests to be read", [this] { return !sending_.pending; });
  }

  absl::StatusCode AwaitEnd() override {
    Await("the last frame", [this] { return !reading_.pending; });
    grpc::Status status;
    stream_->Finish(&status, sending_.Begin());
    Await("the call to end", [this] { return !sending_.pending && call_->IsFinished(); });
    stream_.reset();
    client_.reset();
    call_.reset();
    return static_cast<absl::StatusCode>(status.error_code());
  }

 private:
  // One of the client's. Its address is its tag.
  struct Operation {
    void* Begin() {
      pending = true;
      return this;
    }

    bool pending = false;
  };

  void Poll(Millis wait) override {
    gpr_timespec deadline = wait > Millis(0) ? QueueTimeIn(wait) : QueueNow();
    for (bool busy = true; busy; deadline = QueueNow()) {
      void* tag = nullptr;
      bool ok = false;
      busy = queue_->AsyncNext(&tag, &ok, deadline) == grpc::CompletionQueue::GOT_EVENT;
      if (busy && !inbox_.NoteEvent(tag)) Dispatch(tag, ok);
      for (void* handed : inbox_.Take()) {
        Dispatch(handed, true);
        busy = true;
      }
    }
  }

  void Dispatch(void* tag, bool ok) {
    if (tag != &sending_ && tag != &reading_) {
      const auto& event = *static_cast<CallTag*>(tag);
      (event.call->*event.handle)(ok);
      return;
    }
    static_cast<Operation*>(tag)->pending = false;
    if (tag == &sending_ || !ok) return;
    grpc::Slice slice;
    if (!frame_.DumpToSingleSlice(&slice).ok()) Fail("a frame cannot be read");
    receive_({slice.begin(), slice.end()});
    stream_->Read(&frame_, reading_.Begin());
  }

  const Receiver receive_;
  grpc::ServerBuilder builder_;
  const std::unique_ptr<grpc::ServerCompletionQueue> queue_ = builder_.AddCompletionQueue();
  const std::unique_ptr<grpc::Server> server_ =
      builder_.RegisterService(&context().service).BuildAndStart();
  PollerInbox inbox_{*queue_};
  std::unique_ptr<PlayCall> call_;

  grpc::GenericStub stub_{server_->InProcessChannel({})};
  std::unique_ptr<grpc::ClientContext> client_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  grpc::ByteBuffer frame_;
  Operation reading_;
  Operation sending_;
};

}  // namespace

std::unique_ptr<Loopback> Loopback::OverGrpc(TestWorld& test_world, GatewayOptions options,
                                             Receiver receive) {
  // gRPC is never shut down, or each run would start and end its threads.
  static std::once_flag started;
  std::call_once(started, grpc_init);
  return std::make_unique<GrpcLoopback>(test_world, std::move(options), std::move(receive));
}

}  // namespace umwelt::fuzz
