#include "tests/fuzz/loopback.h"

#include <utility>

#include "services/rpc/queue_time.h"
#include "tests/fuzz/target.h"

namespace umwelt::fuzz {
namespace {

constexpr Millis kRound(50);
constexpr int kMaxRounds = 2000;
// After this many rounds gRPC's own threads may be behind, so real time passes too.
constexpr int kRoundsWithoutSleep = 200;

}  // namespace

Loopback::Loopback(TestWorld& test_world, GatewayOptions options,
                   std::function<void(const std::string&)> receive)
    : test_world_(test_world),
      options_(std::move(options)),
      receive_(std::move(receive)),
      accounts_(options_, test_world.node(), test_world.writer()),
      service_(test_world.node(), accounts_, *TrustedProxies::Parse({})),
      connections_("game", options_.anonymous_connections, {}, test_world),
      context_{.options = options_,
               .world_service = test_world.node(),
               .meter = test_world,
               .accounts = accounts_,
               .service = service_,
               .connections = connections_,
               .commands = Throttle({options_.commands_per_second, options_.command_burst})} {}

Loopback::~Loopback() {
  server_->Shutdown();
  queue_->Shutdown();
  void* tag = nullptr;
  for (bool ok = false; queue_->Next(&tag, &ok);) {
  }
}

void Loopback::Connect() {
  call_ = std::make_unique<PlayCall>(context_, *queue_, inbox_);
  client_ = std::make_unique<grpc::ClientContext>();
  stream_ = stub_.PrepareCall(client_.get(), "/umwelt.v1.Game/Play", queue_.get());
  stream_->StartCall(sending_.Begin());
  Await("the call to start", [this] { return !sending_.pending; });
  stream_->Read(&frame_, reading_.Begin());
}

void Loopback::Send(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  stream_->Write(grpc::ByteBuffer(&slice, 1), sending_.Begin());
  Await("a request to be read", [this] { return !sending_.pending; });
}

void Loopback::HalfClose() {
  stream_->WritesDone(sending_.Begin());
  Await("the end of the requests to be read", [this] { return !sending_.pending; });
}

grpc::Status Loopback::AwaitEnd() {
  Await("the last frame", [this] { return !reading_.pending; });
  grpc::Status status;
  stream_->Finish(&status, sending_.Begin());
  Await("the call to end", [this] { return !sending_.pending && call_->IsFinished(); });
  stream_.reset();
  client_.reset();
  call_.reset();
  return status;
}

void Loopback::Wait(Millis span) {
  test_world_.Wait(span);
  Poll(QueueNow());
}

void Loopback::Await(const char* what, const std::function<bool()>& done) {
  Poll(QueueNow());
  for (int round = 0; !done(); ++round) {
    if (round == kMaxRounds) Fail("the client waited in vain for {}", what);
    test_world_.Wait(kRound);
    Poll(round < kRoundsWithoutSleep ? QueueNow() : QueueTimeIn(Millis(5)));
  }
}

void Loopback::Poll(gpr_timespec deadline) {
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

void Loopback::Dispatch(void* tag, bool ok) {
  if (tag != &sending_ && tag != &reading_) {
    const auto& event = *static_cast<PlayCall::Tag*>(tag);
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

}  // namespace umwelt::fuzz
