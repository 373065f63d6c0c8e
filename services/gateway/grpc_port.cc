#include "services/gateway/grpc_port.h"

#include <set>
#include <string>
#include <utility>

#include <google/protobuf/wrappers.pb.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/resource_quota.h>

#include "services/rpc/queue_time.h"

namespace umwelt {
namespace {

// gRPC waits this long for an idle client that does not answer its GOAWAY.
constexpr Millis kCloseLinger(200);
constexpr Millis kIdlePollInterval(100);

void SetTransportLimits(grpc::ServerBuilder& builder) {
  const auto set_time = [&](const char* name, Millis time) {
    builder.AddChannelArgument(name, static_cast<int>(time.count()));
  };
  set_time(GRPC_ARG_KEEPALIVE_TIME_MS, kPingInterval);
  set_time(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeout);
  set_time(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, kMinClientPingInterval);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Nothing reads channelz's counters, which cost a little for each message.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  LimitBuffering(builder);
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(kMaxCallThreads));
}

// gRPC's standard health check, without the optional Watch. The library's own service starts the
// callback API's threads, which double the context switches of a frame (see PollRarely). It is also
// a unary method, which waits for its request unseen by CallLimiter. Debian has no code for
// health.proto, but on the wire its messages are these wrappers.
void AddHealthCheck(Service& health, const std::string& name,
                    const std::function<bool()>& serving) {
  using google::protobuf::Int32Value;
  constexpr int kServing = 1;
  constexpr int kNotServing = 2;
  health.AddUnary<google::protobuf::StringValue>(
      "Check", [name, serving](auto& request, auto&) -> absl::StatusOr<Int32Value> {
        if (!request.value().empty() && request.value() != name) {
          return absl::NotFoundError("this port serves only " + name);
        }
        Int32Value response;
        response.set_value(serving() ? kServing : kNotServing);
        return response;
      });
}

}  // namespace

GrpcPort::GrpcPort(Service& service, ConnectionTracker& connections, const TrustedProxies& proxies,
                   const GatewayOptions& options, Meter& meter,
                   const std::function<bool()>& serving)
    : connections_(connections),
      meter_(meter),
      stalled_calls_("calls that are waiting for their clients", options.stalled_calls, connections,
                     meter),
      health_("grpc.health.v1.Health", service.mode()) {
  AddHealthCheck(health_, service.name(), serving);
  // The library does this by itself when it is loaded, but it is linked only if it is called.
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  builder_ = std::make_unique<grpc::ServerBuilder>();
  builder_->RegisterService(&service).RegisterService(&health_);
  SetTransportLimits(*builder_);
  std::set<std::string> polled;
  if (service.mode() == Service::Mode::kPolled) polled = {service.name(), health_.name()};
  stalled_calls_.LimitBlockingCalls(*builder_, proxies, options.hello_timeout, std::move(polled));
}

GrpcPort::~GrpcPort() {
  Close();
  if (idle_queue_) idle_queue_->Shutdown();
}

absl::Status GrpcPort::Open(const Address& address,
                            const std::shared_ptr<grpc::ServerCredentials>& credentials,
                            int reserve) {
  auto acceptor = StartGrpcServer({address, credentials, {reserve, kPingTimeout}}, *builder_,
                                  server_, connections_, meter_);
  if (!acceptor.ok()) return acceptor.status();
  acceptor_ = *std::move(acceptor);
  if (!idle_queue_) return absl::OkStatus();
  idle_ticker_.Start("idle", kIdlePollInterval, [this] {
    void* tag = nullptr;
    bool ok = false;
    idle_queue_->AsyncNext(&tag, &ok, QueueNow());
  });
  return absl::OkStatus();
}

void GrpcPort::Close() {
  if (acceptor_) acceptor_->Stop();
  if (server_) server_->Shutdown(std::chrono::system_clock::now() + kCloseLinger);
}

}  // namespace umwelt
