#include "loadtest/swarm/streams.h"

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/support/proto_buffer_reader.h>

#include "services/net/address.h"
#include "services/rpc/queue_time.h"

namespace umwelt::load {
namespace {

// Bots that are behind with their turns still read for this long between them.
constexpr Millis kLeastReading(2);
constexpr int kStreamWindowBytes = 1 << 20;

grpc::ChannelArguments BotArguments() {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  // A young connection probes its bandwidth with pings, ever more rarely. That would make what a
  // server spends depend on the length of the run.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kStreamWindowBytes);
  return arguments;
}

}  // namespace

class Streams::Call {
 public:
  enum class Step { kStart, kRead, kWrite, kFinish };
  struct Tag {
    Call* call;
    Step step;
  };

  Call(int bot, std::shared_ptr<grpc::Channel> channel, grpc::CompletionQueue& queue)
      : bot_(bot),
        stub_(std::move(channel)),
        stream_(stub_.PrepareCall(&context_, "/umwelt.v1.Game/Play", &queue)) {
    stream_->StartCall(Await(Step::kStart));
  }

  void Write(std::string request) {
    if (stopped_) return;
    unwritten_.push_back(std::move(request));
    WriteNext();
  }

  void StopWriting() {
    if (std::exchange(stopped_, true)) return;
    owes_writes_done_ = true;
    WriteNext();
  }

  void Cancel() { context_.TryCancel(); }

  // Returns whether it has put a frame in `frame`.
  bool Complete(Step step, bool ok, std::string& frame) {
    --outstanding_;
    if (step == Step::kFinish) return false;
    if (step != Step::kRead) {
      may_write_ = ok;
      WriteNext();
    }
    if (step == Step::kWrite) return false;
    if (!ok) {
      stream_->Finish(&status_, Await(Step::kFinish));
      return false;
    }
    if (step == Step::kRead) CopyIncoming(frame);
    stream_->Read(&incoming_, Await(Step::kRead));
    return step == Step::kRead;
  }

  int bot() const { return bot_; }
  bool over() const { return outstanding_ == 0; }
  const grpc::Status& status() const { return status_; }

 private:
  Tag* Await(Step step) {
    ++outstanding_;
    return &tags_[static_cast<size_t>(step)];
  }

  void WriteNext() {
    if (!may_write_) return;
    if (!unwritten_.empty()) {
      may_write_ = false;
      const grpc::Slice slice(unwritten_.front());
      unwritten_.pop_front();
      stream_->Write({&slice, 1}, Await(Step::kWrite));
    } else if (std::exchange(owes_writes_done_, false)) {
      may_write_ = false;
      stream_->WritesDone(Await(Step::kWrite));
    }
  }

  void CopyIncoming(std::string& frame) {
    frame.clear();
    grpc::ProtoBufferReader pieces(&incoming_);
    const void* piece = nullptr;
    for (int size = 0; pieces.Next(&piece, &size);) {
      frame.append(static_cast<const char*>(piece), size);
    }
  }

  const int bot_;
  std::array<Tag, 4> tags_ = {
      {{this, Step::kStart}, {this, Step::kRead}, {this, Step::kWrite}, {this, Step::kFinish}}};
  grpc::GenericStub stub_;
  grpc::ClientContext context_;
  const std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  grpc::ByteBuffer incoming_;
  std::deque<std::string> unwritten_;
  grpc::Status status_;
  int outstanding_ = 0;
  bool may_write_ = false;
  bool stopped_ = false;
  bool owes_writes_done_ = false;
};

Streams::Streams(int bots, Reader& reader)
    : reader_(&reader), queue_(std::make_unique<grpc::CompletionQueue>()), calls_(bots) {}

Streams::~Streams() {
  reader_ = nullptr;
  for (const auto& call : calls_) {
    if (call) call->Cancel();
  }
  void* tag = nullptr;
  bool ok = false;
  for (const auto& call : calls_) {
    while (call && queue_->Next(&tag, &ok)) Dispatch(tag, ok);
  }
  queue_->Shutdown();
}

absl::Status Streams::Open(int bot, const Endpoint& server) {
  const absl::StatusOr<Address> address = ParseAddress(server.address);
  if (!address.ok()) return address.status();
  const auto credentials = CredentialsFor(server);
  if (!credentials.ok()) return credentials.status();
  calls_[bot] = std::make_unique<Call>(
      bot, grpc::CreateCustomChannel(address->ToString(), *credentials, BotArguments()), *queue_);
  return absl::OkStatus();
}

void Streams::Write(int bot, std::string request) {
  if (calls_[bot]) calls_[bot]->Write(std::move(request));
}

void Streams::StopWriting(int bot) {
  if (calls_[bot]) calls_[bot]->StopWriting();
}

void Streams::Poll(Instant until) {
  const Instant now = SteadyClock::now();
  const gpr_timespec deadline = until > now ? QueueTimeIn(until - now) : QueueNow();
  // A busy queue never times out, so the clock is read as well.
  const Instant latest = std::max(until, now + kLeastReading);
  void* tag = nullptr;
  bool ok = false;
  while (queue_->AsyncNext(&tag, &ok, deadline) == grpc::CompletionQueue::GOT_EVENT) {
    Dispatch(tag, ok);
    if (SteadyClock::now() >= latest) return;
  }
}

void Streams::Dispatch(void* tag, bool ok) {
  const auto [call, step] = *static_cast<Call::Tag*>(tag);
  const int bot = call->bot();
  if (call->Complete(step, ok, frame_) && reader_ != nullptr) reader_->OnFrame(bot, frame_);
  if (!call->over()) return;
  const absl::Status status = FromGrpc(call->status());
  calls_[bot].reset();
  if (reader_ != nullptr) reader_->OnEnd(bot, status);
}

}  // namespace umwelt::load
