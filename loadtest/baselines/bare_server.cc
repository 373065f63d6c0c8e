#include <list>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "loadtest/baselines/baselines.h"
#include "services/rpc/queue_time.h"
#include "umwelt/v1/game.pb.h"

namespace umwelt::load {
namespace {

// The thread is awake for the last quarter of each interval. With much less it falls behind.
constexpr int kReadingShare = 4;

class BareCall;

struct BareRoom {
  std::vector<BareCall*> members;
  // Concatenated encoded frames parse as one frame.
  std::string unsent;
};

// A call is never freed, as the server lasts for one run.
class BareCall {
 public:
  struct Tag {
    BareCall* call;
    void (BareCall::*handle)();
  };

  BareCall(grpc::AsyncGenericService& service, grpc::ServerCompletionQueue& queue,
           std::map<std::string, BareRoom>& rooms)
      : rooms_(rooms) {
    service.RequestCall(&context_, &stream_, &queue, &queue, &called_);
  }

  void Send(const grpc::Slice& frame) {
    unwritten_.push_back(frame);
    if (!writing_) OnWritten();
  }

 private:
  void Read() { stream_.Read(&incoming_, &read_); }

  void OnRead() {
    v1::PlayRequest request;
    if (!grpc::SerializationTraits<v1::PlayRequest>::Deserialize(&incoming_, &request).ok()) return;
    v1::PlayResponse frame;
    v1::Percept& percept = *frame.add_percepts();
    if (room_ == nullptr) {
      room_ = &rooms_[request.hello().token()];
      room_->members.push_back(this);
      handle_ = room_->members.size();
      frame.mutable_welcome()->set_next_command_id(1);
      percept.mutable_view()->set_last(true);
      Send(frame.SerializeAsString());
    } else {
      percept.set_time_ms(MillisOf(WallTime()));
      percept.mutable_event()->set_verb("say");
      percept.mutable_event()->mutable_subject()->set_handle(handle_);
      percept.mutable_event()->set_words(request.command().order().words());
      frame.AppendToString(&room_->unsent);
    }
    Read();
  }

  void OnWritten() {
    writing_ = !unwritten_.empty();
    if (writing_) stream_.Write({unwritten_.data(), unwritten_.size()}, &written_);
    unwritten_.clear();
  }

  std::map<std::string, BareRoom>& rooms_;
  Tag called_ = {this, &BareCall::Read};
  Tag read_ = {this, &BareCall::OnRead};
  Tag written_ = {this, &BareCall::OnWritten};
  grpc::GenericServerContext context_;
  grpc::GenericServerAsyncReaderWriter stream_{&context_};
  grpc::ByteBuffer incoming_;
  std::vector<grpc::Slice> unwritten_;
  bool writing_ = false;
  BareRoom* room_ = nullptr;
  uint64_t handle_ = 0;
};

// Returns whether there was anything to send.
bool FlushRooms(std::map<std::string, BareRoom>& rooms) {
  bool any = false;
  for (auto& [name, room] : rooms) {
    if (room.unsent.empty()) continue;
    const grpc::Slice frame(room.unsent);
    room.unsent.clear();
    for (BareCall* member : room.members) member->Send(frame);
    any = true;
  }
  return any;
}

}  // namespace

void ServeBareRooms(std::chrono::milliseconds flush_interval,
                    const std::function<void(int port)>& listening) {
  grpc::AsyncGenericService service;
  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  builder.RegisterAsyncGenericService(&service);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  const std::unique_ptr<grpc::ServerCompletionQueue> queue = builder.AddCompletionQueue();
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (!server) return;
  listening(port);

  std::map<std::string, BareRoom> rooms;
  std::list<BareCall> calls;
  calls.emplace_back(service, *queue, rooms);
  // All rooms are flushed together. A line must wait for that anyway, so while there is talk it
  // waits in its socket, and few wake-ups of the thread read them all.
  bool talking = false;
  for (Instant flush_at = SteadyClock::now();; flush_at += flush_interval) {
    if (talking) std::this_thread::sleep_until(flush_at - (flush_interval / kReadingShare));
    const gpr_timespec deadline = QueueTimeIn(flush_at - SteadyClock::now());
    void* event = nullptr;
    bool ok = false;
    while (queue->AsyncNext(&event, &ok, deadline) == grpc::CompletionQueue::GOT_EVENT) {
      const auto [call, handle] = *static_cast<BareCall::Tag*>(event);
      if (call == &calls.back()) calls.emplace_back(service, *queue, rooms);
      if (ok) (call->*handle)();
    }
    talking = FlushRooms(rooms);
  }
}

}  // namespace umwelt::load
