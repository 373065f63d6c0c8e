#include "services/rpc/service.h"

#include <algorithm>

#include <fmt/format.h>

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

bool Decode(grpc::ByteBuffer& bytes, google::protobuf::MessageLite& message) {
  return bytes.Valid() &&
         grpc::SerializationTraits<google::protobuf::MessageLite>::Deserialize(&bytes, &message)
             .ok();
}

int Service::AddRawStream(const char* method) {
  const int index = static_cast<int>(paths_.size());
  Add(method, nullptr);
  MarkMethodRaw(index);
  return index;
}

void Service::AddRawUnary(const char* method, ConcurrencyLimiter* limiter,
                          const RawHandler& handle) {
  if (mode_ == Mode::kPolled) {
    polled_methods_.push_back({this, AddRawStream(method), handle, limiter});
    return;
  }
  using grpc::ByteBuffer;
  const auto run = [handle](Service* /*self*/, grpc::ServerContext* call,
                            grpc::ServerReaderWriter<ByteBuffer, ByteBuffer>* stream) {
    // Even a stranger's is read, since a proxy may lose a status that comes before the request.
    ByteBuffer request;
    stream->Read(&request);
    ByteBuffer response;
    grpc::Status status = handle(*call, request, response);
    if (status.ok()) stream->WriteLast(response, {});
    return status;
  };
  Add(method, new grpc::internal::BidiStreamingHandler<Service, ByteBuffer, ByteBuffer>(run, this));
}

void Service::AddRemaining(const std::function<absl::Status(const google::protobuf::Message&,
                                                            google::protobuf::Message&)>& handle) {
  const auto* service =
      google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(name_);
  for (int index = 0; index < service->method_count(); ++index) {
    const google::protobuf::MethodDescriptor* method = service->method(index);
    if (std::ranges::count(paths_, fmt::format("/{}/{}", name_, method->name())) > 0) continue;
    AddRawUnary(method->name().c_str(), nullptr,
                [this, method, handle](grpc::ServerContext& call, grpc::ByteBuffer& in,
                                       grpc::ByteBuffer& out) {
                  auto& factory = *google::protobuf::MessageFactory::generated_factory();
                  const std::unique_ptr<google::protobuf::Message> request(
                      factory.GetPrototype(method->input_type())->New());
                  const std::unique_ptr<google::protobuf::Message> response(
                      factory.GetPrototype(method->output_type())->New());
                  absl::Status status = Admit(call, in, *request);
                  if (status.ok()) status = handle(*request, *response);
                  return status.ok() ? Encode(*response, out) : Refuse(call, status);
                });
  }
}

void Service::Add(const char* method, grpc::internal::MethodHandler* handler) {
  paths_.push_back(fmt::format("/{}/{}", name_, method));
  AddMethod(new grpc::internal::RpcServiceMethod(
      paths_.back().c_str(), grpc::internal::RpcMethod::BIDI_STREAMING, handler));
}

grpc::Status Service::Encode(const google::protobuf::MessageLite& message,
                             grpc::ByteBuffer& bytes) {
  bool owned = false;
  return grpc::SerializationTraits<google::protobuf::MessageLite>::Serialize(message, &bytes,
                                                                             &owned);
}

grpc::Status Service::Refuse(grpc::ServerContext& call, const absl::Status& status) {
  if (const auto delay = RetryDelayOf(status)) {
    call.AddTrailingMetadata("grpc-retry-pushback-ms", std::to_string(delay->count()));
  }
  return ToGrpc(status);
}

absl::Status Service::Admit(const grpc::ServerContext& call, grpc::ByteBuffer& bytes,
                            google::protobuf::MessageLite& request) const {
  if (absl::Status status = Authorize(call); !status.ok()) return status;
  on_authorized_(call);
  if (Decode(bytes, request)) return absl::OkStatus();
  return absl::InvalidArgumentError(fmt::format(
      "the request is not a valid {}, or has text that is not UTF-8", request.GetTypeName()));
}

}  // namespace umwelt
