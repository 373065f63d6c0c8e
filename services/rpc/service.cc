#include "services/rpc/service.h"

#include <algorithm>
#include <memory>

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/proto_buffer_reader.h>
#include <grpcpp/support/sync_stream.h>

#include "actors/rules/language/text.h"
#include "services/net/throttle.h"
#include "services/rpc/port_limits.h"

namespace umwelt {

grpc::Status ToGrpc(const absl::Status& status) {
  std::string message(status.message());
  if (message.size() > kMaxStatusMessageBytes) {
    message = Sanitize(message.substr(0, kMaxStatusMessageBytes)) + "...";
  }
  // Both libraries number their codes alike.
  return {static_cast<grpc::StatusCode>(status.code()), message};
}

grpc::Status ToGrpc(const absl::Status& status, grpc::ServerContext& call) {
  if (const auto delay = RetryDelayOf(status)) {
    call.AddTrailingMetadata("grpc-retry-pushback-ms", std::to_string(delay->count()));
  }
  return ToGrpc(status);
}

bool Decode(grpc::ByteBuffer& bytes, google::protobuf::MessageLite& message) {
  const absl::Cleanup clear = [&bytes] { bytes.Clear(); };
  grpc::ProtoBufferReader reader(&bytes);
  return reader.status().ok() && message.ParseFromZeroCopyStream(&reader);
}

grpc::Status Service::Method::Run(grpc::ServerContext& call, grpc::ByteBuffer& bytes,
                                  const Respond& respond) const {
  const absl::Status allowed = service->authorize_ ? service->authorize_(call) : absl::OkStatus();
  if (!allowed.ok()) return ToGrpc(allowed);
  const std::unique_ptr<Message> request(request_type->New());
  if (Decode(bytes, *request)) return ToGrpc(handle(*request, call, respond), call);
  return {grpc::INVALID_ARGUMENT,
          fmt::format("the request is not a valid {}, or has text that is not UTF-8",
                      request->GetTypeName())};
}

// Registers a method as generated code does, which is our only use of grpc::internal. The public
// ways to serve raw bytes are the generic services. For the admin port, either would keep more
// threads waiting on gRPC's sockets: GrpcPort::PollRarely has the measured cost of that.
const Service::Method& Service::Add(const std::string& name, const Message& request_type,
                                    Handler handle, ConcurrencyLimiter* limiter) {
  using grpc::ByteBuffer;
  added_.push_back({this, static_cast<int>(added_.size()), fmt::format("/{}/{}", name_, name),
                    &request_type, std::move(handle), limiter});
  const Method& method = added_.back();
  const auto run_blocking = [&method](Service* /*self*/, grpc::ServerContext* call,
                                      grpc::ServerReaderWriter<ByteBuffer, ByteBuffer>* stream) {
    // Read before authorizing, since a proxy may lose a status that comes before the request.
    ByteBuffer request;
    stream->Read(&request);
    return method.Run(*call, request, [stream](const Message& response) {
      return stream->Write(BufferOf(response.SerializeAsString()));
    });
  };
  AddMethod(new grpc::internal::RpcServiceMethod(
      method.path.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING,
      new grpc::internal::BidiStreamingHandler<Service, ByteBuffer, ByteBuffer>(run_blocking,
                                                                                this)));
  if (mode_ == Mode::kPolled) MarkMethodRaw(method.index);
  return method;
}

void Service::AddRemaining(const std::function<absl::Status(const Message&, Message&)>& handle) {
  const auto& proto = *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(name_);
  auto& types = *google::protobuf::MessageFactory::generated_factory();
  for (int index = 0; index < proto.method_count(); ++index) {
    const google::protobuf::MethodDescriptor& method = *proto.method(index);
    const std::string path = fmt::format("/{}/{}", name_, method.name());
    if (std::ranges::count(added_, path, &Method::path) > 0) continue;
    Add(method.name(), *types.GetPrototype(method.input_type()),
        [handle, response_type = types.GetPrototype(method.output_type())](
            const Message& request, const auto& /*call*/, const Respond& respond) {
          const std::unique_ptr<Message> response(response_type->New());
          absl::Status status = handle(request, *response);
          if (status.ok()) respond(*response);
          return status;
        });
  }
}

}  // namespace umwelt
