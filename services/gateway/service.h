// A gRPC service whose methods are functions that return absl::Status.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <utility>

#include <absl/status/statusor.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/sync_stream.h>

namespace umwelt {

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
  // As in "umwelt.v1.Game".
  const std::string& name() const { return name_; }

  // Before the server starts. `observer` is told of each call that Authorize lets pass.
  void OnAuthorized(std::function<void(const grpc::ServerContext&)> observer) {
    on_authorized_ = std::move(observer);
  }

 protected:
  explicit Service(std::string name) : name_(std::move(name)) {}

  // Comes before every handler.
  virtual absl::Status Authorize(const grpc::ServerContext& /*call*/) const { return {}; }

  // `handle` takes (request, call), and returns a StatusOr of the response. It may block.
  template <typename Request, typename Handler>
  void AddUnary(const char* method, const Handler& handle) {
    using Response =
        typename std::invoke_result_t<Handler, Request, grpc::ServerContext&>::value_type;
    AddBlocking<Request, Response>(
        method, [handle](const Request& request, grpc::ServerContext& call, auto& responses) {
          const absl::StatusOr<Response> answer = handle(request, call);
          if (answer.ok()) responses.WriteLast(*answer, {});
          return answer.status();
        });
  }

  // `handle` takes (request, ResponseWriter<Response>&), and returns a Status. It may block.
  template <typename Request, typename Response, typename Handler>
  void AddServerStream(const char* method, const Handler& handle) {
    AddBlocking<Request, Response>(method,
                                   [handle](const Request& request, auto&, auto& responses) {
                                     return handle(request, responses);
                                   });
  }

  // For a completion queue. Gives the index that RequestAsyncBidiStreaming takes.
  int AddRawStream(const char* method);

 private:
  template <typename Request, typename Response, typename Handler>
  void AddBlocking(const char* method, const Handler& handle) {
    const auto run = [handle](Service* self, grpc::ServerContext* call,
                              grpc::ServerReaderWriter<Response, grpc::ByteBuffer>* stream) {
      // Even a stranger's is read, since a proxy may lose a status that comes before the request.
      grpc::ByteBuffer bytes;
      stream->Read(&bytes);
      Request request;
      const absl::Status status = self->Admit(*call, bytes, request);
      return Conclude(*call, status.ok() ? handle(request, *call, *stream) : status);
    };
    Add(method,
        new grpc::internal::BidiStreamingHandler<Service, grpc::ByteBuffer, Response>(run, this));
  }

  void Add(const char* method, grpc::internal::MethodHandler* handler);
  // Adds the trailer that says when to try again, if `status` has such a delay.
  static grpc::Status Conclude(grpc::ServerContext& call, const absl::Status& status);
  absl::Status Admit(const grpc::ServerContext& call, grpc::ByteBuffer& bytes,
                     google::protobuf::MessageLite& request) const;

  const std::string name_;
  std::function<void(const grpc::ServerContext&)> on_authorized_ = [](const auto&) {};
  // gRPC keeps pointers into these.
  std::deque<std::string> paths_;
};

}  // namespace umwelt
