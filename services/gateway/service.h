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
class Service : public grpc::Service {
 public:
  // As in "umwelt.v1.Game".
  const std::string& name() const { return name_; }

 protected:
  explicit Service(std::string name) : name_(std::move(name)) {}

  // Comes before every handler.
  virtual absl::Status Authorize(const grpc::ServerContext& /*call*/) const { return {}; }

  // `handle` takes (request, call), and returns a StatusOr of the response. It may block.
  template <typename Request, typename Handler>
  void AddUnary(const char* method, const Handler& handle) {
    using Response =
        typename std::invoke_result_t<Handler, Request, grpc::ServerContext&>::value_type;
    const auto run = [handle](Service* self, grpc::ServerContext* call,
                              const grpc::ByteBuffer* bytes, Response* response) {
      Request request;
      if (absl::Status status = self->Admit(*call, *bytes, request); !status.ok()) {
        return ToGrpc(status);
      }
      absl::StatusOr<Response> answer = handle(request, *call);
      if (!answer.ok()) return ToGrpc(answer.status());
      *response = *std::move(answer);
      return grpc::Status::OK;
    };
    Add(method, grpc::internal::RpcMethod::NORMAL_RPC,
        new grpc::internal::RpcMethodHandler<Service, grpc::ByteBuffer, Response>(run, this));
  }

  // `handle` takes (request, writer), and returns a Status. It may block.
  template <typename Request, typename Response, typename Handler>
  void AddServerStream(const char* method, const Handler& handle) {
    const auto run = [handle](Service* self, grpc::ServerContext* call,
                              const grpc::ByteBuffer* bytes, grpc::ServerWriter<Response>* writer) {
      Request request;
      const absl::Status status = self->Admit(*call, *bytes, request);
      return ToGrpc(status.ok() ? handle(request, *writer) : status);
    };
    Add(method, grpc::internal::RpcMethod::SERVER_STREAMING,
        new grpc::internal::ServerStreamingHandler<Service, grpc::ByteBuffer, Response>(run, this));
  }

  // For a completion queue. Gives the index that RequestAsyncBidiStreaming takes.
  int AddRawStream(const char* method);

 private:
  void Add(const char* method, grpc::internal::RpcMethod::RpcType type,
           grpc::internal::MethodHandler* handler);
  absl::Status Admit(const grpc::ServerContext& call, grpc::ByteBuffer bytes,
                     google::protobuf::MessageLite& request) const;

  const std::string name_;
  // gRPC keeps pointers into these.
  std::deque<std::string> paths_;
};

}  // namespace umwelt
