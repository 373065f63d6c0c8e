// A gRPC service whose methods are functions that return absl::Status.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <absl/status/statusor.h>
#include <google/protobuf/message.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/async_stream.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/sync_stream.h>

namespace umwelt {

class ConcurrencyLimiter;

// Cuts a message that would not fit in a status.
grpc::Status ToGrpc(const absl::Status& status);

// Empties `bytes`. False if they are no such message, or it has text that is not UTF-8.
bool Decode(grpc::ByteBuffer& bytes, google::protobuf::MessageLite& message);

// What a method that streams its responses is given.
template <typename Response>
using ResponseWriter = grpc::internal::WriterInterface<Response>;

// It takes the place of the generated base class, which decodes a request before its caller is
// known, and answers one that is malformed with INTERNAL and no message.
//
// To gRPC every method is a two-way stream, which is the same on the wire. It would otherwise hold
// a call until its request had come, out of sight of any limit.
class Service : public grpc::Service {
 public:
  using RawStream = grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;
  // Takes the call and its request, and fills in the response.
  using RawHandler =
      std::function<grpc::Status(grpc::ServerContext&, grpc::ByteBuffer&, grpc::ByteBuffer&)>;

  // Who runs its unary calls: gRPC, with a thread for each, or a Poller.
  enum class Mode { kBlocking, kPolled };

  struct PolledMethod {
    Service* service;
    int index;
    RawHandler handle;
    // Where its calls wait for their turn, if they are costly.
    ConcurrencyLimiter* limiter;
  };

  // As in "umwelt.v1.Game".
  const std::string& name() const { return name_; }
  Mode mode() const { return mode_; }
  // The unary ones.
  const std::vector<PolledMethod>& polled_methods() const { return polled_methods_; }

  // `tag` comes out of the queue when a client calls the method, or the server has shut down.
  void Await(int index, grpc::ServerContext& call, RawStream& stream,
             grpc::ServerCompletionQueue& queue, void* tag) {
    RequestAsyncBidiStreaming(index, &call, &stream, &queue, &queue, tag);
  }

  // Before the server starts. `observer` is told of each call that Authorize lets pass.
  void OnAuthorized(std::function<void(const grpc::ServerContext&)> observer) {
    on_authorized_ = std::move(observer);
  }

  // Adds the trailer that says when to try again, if `status` has such a delay.
  static grpc::Status Refuse(grpc::ServerContext& call, const absl::Status& status);

  // `handle` takes (request, call), and returns a StatusOr of the response. It may block. Only a
  // polled service can have a `limiter`.
  template <typename Request, typename Handler>
  void AddUnary(const char* method, const Handler& handle, ConcurrencyLimiter* limiter = nullptr) {
    AddRawUnary(method, limiter,
                [this, handle](grpc::ServerContext& call, grpc::ByteBuffer& bytes,
                               grpc::ByteBuffer& response) {
                  Request request;
                  if (absl::Status status = Admit(call, bytes, request); !status.ok())
                    return ToGrpc(status);
                  const auto answer = handle(request, call);
                  return answer.ok() ? Encode(*answer, response) : Refuse(call, answer.status());
                });
  }

  // Adds each unary method of the service that has not been added yet. `handle` fills in the
  // response.
  void AddRemaining(const std::function<absl::Status(const google::protobuf::Message& request,
                                                     google::protobuf::Message& response)>& handle);

  // `handle` takes (request, ResponseWriter<Response>&), and returns a Status. It may block.
  template <typename Request, typename Response, typename Handler>
  void AddServerStream(const char* method, const Handler& handle) {
    const auto run = [handle](Service* self, grpc::ServerContext* call,
                              grpc::ServerReaderWriter<Response, grpc::ByteBuffer>* stream) {
      grpc::ByteBuffer bytes;
      stream->Read(&bytes);
      Request request;
      const absl::Status status = self->Admit(*call, bytes, request);
      return ToGrpc(status.ok() ? handle(request, *stream) : status);
    };
    Add(method,
        new grpc::internal::BidiStreamingHandler<Service, grpc::ByteBuffer, Response>(run, this));
  }

 protected:
  explicit Service(std::string name, Mode mode = Mode::kBlocking)
      : name_(std::move(name)), mode_(mode) {}

  // Comes before every handler.
  virtual absl::Status Authorize(const grpc::ServerContext& /*call*/) const { return {}; }

  // For a completion queue. Gives the index that Await takes.
  int AddRawStream(const char* method);

 private:
  void AddRawUnary(const char* method, ConcurrencyLimiter* limiter, const RawHandler& handle);
  void Add(const char* method, grpc::internal::MethodHandler* handler);
  static grpc::Status Encode(const google::protobuf::MessageLite& message, grpc::ByteBuffer& bytes);
  absl::Status Admit(const grpc::ServerContext& call, grpc::ByteBuffer& bytes,
                     google::protobuf::MessageLite& request) const;

  const std::string name_;
  const Mode mode_;
  std::vector<PolledMethod> polled_methods_;
  std::function<void(const grpc::ServerContext&)> on_authorized_ = [](const auto&) {};
  // gRPC keeps pointers into these.
  std::deque<std::string> paths_;
};

}  // namespace umwelt
