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
#include "services/rpc/call_limiter.h"
#include "services/rpc/port_limits.h"

namespace umwelt {
namespace {

absl::Status Undecodable(const google::protobuf::MessageLite& request) {
  return absl::InvalidArgumentError(fmt::format(
      "the request is not a valid {}, or has text that is not UTF-8", request.GetTypeName()));
}

}  // namespace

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

absl::Status Decode(grpc::ByteBuffer& bytes, google::protobuf::MessageLite& request) {
  const absl::Cleanup clear = [&bytes] { bytes.Clear(); };
  grpc::ProtoBufferReader reader(&bytes);
  const bool valid = reader.status().ok() && request.ParseFromZeroCopyStream(&reader);
  return valid ? absl::OkStatus() : Undecodable(request);
}

absl::Status Decode(std::string_view bytes, google::protobuf::MessageLite& request) {
  const bool valid = request.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  return valid ? absl::OkStatus() : Undecodable(request);
}

absl::Status Service::Method::Run(const Caller& caller, const Decoder& decode,
                                  const Respond& respond) const {
  absl::Status status = service->authorize_ ? service->authorize_(caller, name) : absl::OkStatus();
  if (!status.ok()) return status;
  const std::unique_ptr<Message> request(request_type->New());
  status = decode(*request);
  return status.ok() ? handle(*request, caller, respond) : status;
}

absl::Status Service::Method::Run(const Caller& caller, grpc::ByteBuffer& bytes,
                                  const Respond& respond) const {
  return Run(caller, [&bytes](Message& request) { return Decode(bytes, request); }, respond);
}

// Registers a method as generated code does, which is our only use of grpc::internal. The public
// ways to serve raw bytes are the generic services. For the admin port, either would keep more
// threads waiting on gRPC's sockets: GrpcPort::PollRarely has the measured cost of that.
const Service::Method& Service::Add(const std::string& name, const Message& request_type,
                                    Handler handle, ConcurrencyLimiter* limiter) {
  using grpc::ByteBuffer;
  added_.push_back({this, static_cast<int>(added_.size()), name, fmt::format("/{}/{}", name_, name),
                    &request_type, std::move(handle), limiter});
  const Method& method = added_.back();
  const auto run_blocking = [&method](Service* /*self*/, grpc::ServerContext* call,
                                      grpc::ServerReaderWriter<ByteBuffer, ByteBuffer>* stream) {
    // Read before authorizing, since a proxy may lose a status that comes before the request.
    ByteBuffer request;
    stream->Read(&request);
    const auto respond = [stream](const Message& response) {
      return stream->Write(BufferOf(response.SerializeAsString()));
    };
    return ToGrpc(method.Run(CallerOf(*call, TrustedProxies()), request, respond), *call);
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
    if (std::ranges::count(added_, method.name(), &Method::name) > 0) continue;
    Add(method.name(), *types.GetPrototype(method.input_type()),
        [handle, response_type = types.GetPrototype(method.output_type())](
            const Message& request, const Caller& /*caller*/, const Respond& respond) {
          const std::unique_ptr<Message> response(response_type->New());
          absl::Status status = handle(request, *response);
          if (status.ok()) respond(*response);
          return status;
        });
  }
}

}  // namespace umwelt
