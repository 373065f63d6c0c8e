#include "services/gateway/listener.h"

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <string>

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/resource_quota.h>

#include "services/gateway/gateway.h"
#include "services/gateway/options.h"
#include "services/gateway/queue_time.h"

namespace umwelt {
namespace {

// gRPC waits all of this for an idle client that does not answer its goodbye.
constexpr Millis kCloseLinger(200);
constexpr Millis kIdlePollInterval(100);

absl::Status CannotListen(const Address& address, const char* cause) {
  return absl::UnavailableError(fmt::format("cannot listen on {}: {}", address.ToString(), cause));
}

// The errno of binding, or 0.
int TryBinding(const addrinfo& candidate) {
  const int fd = socket(candidate.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (fd < 0) return errno;
  const int on = 1;
  setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  const int error = bind(fd, candidate.ai_addr, candidate.ai_addrlen) == 0 ? 0 : errno;
  close(fd);
  return error;
}

void SetTransportLimits(grpc::ServerBuilder& builder) {
  const auto set_time = [&](const char* name, Millis time) {
    builder.AddChannelArgument(name, static_cast<int>(time.count()));
  };
  set_time(GRPC_ARG_KEEPALIVE_TIME_MS, kPingInterval);
  set_time(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeout);
  set_time(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, kMinClientPingInterval);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Or a second server would share the port, silently.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Requests are small. Probing for bandwidth costs pings, and widens the window that bounds how
  // much a stream can send while it is not being read.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  // Nothing reads its counters, which cost a little for each message.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(kMaxCallThreads));
}

void PollNowAndThen(const std::stop_token& stop, grpc::CompletionQueue* queue) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  void* tag = nullptr;
  bool ok = false;
  while (!stopped.wait_for(lock, stop, kIdlePollInterval, [&] { return stop.stop_requested(); })) {
    queue->AsyncNext(&tag, &ok, QueueNow());
  }
}

}  // namespace

absl::Status ProbePort(const Address& address) {
  const addrinfo hints = {.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
  addrinfo* candidates = nullptr;
  const int failure =
      getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &candidates);
  if (failure != 0) return CannotListen(address, gai_strerror(failure));
  const absl::Cleanup release = [candidates] { freeaddrinfo(candidates); };
  bool bound = false;
  int error = 0;
  for (const addrinfo* each = candidates; each != nullptr; each = each->ai_next) {
    error = TryBinding(*each);
    if (error == EADDRINUSE) return CannotListen(address, "the port is already in use");
    bound = bound || error == 0;
  }
  return bound ? absl::OkStatus() : CannotListen(address, std::strerror(error));
}

absl::StatusOr<Address> StartServer(grpc::ServerBuilder& builder, const Address& address,
                                    const std::shared_ptr<grpc::ServerCredentials>& credentials,
                                    std::unique_ptr<grpc::Server>& server) {
  if (absl::Status status = ProbePort(address); !status.ok()) return status;
  int port = 0;
  builder.AddListeningPort(address.ToString(), credentials, &port);
  server = builder.BuildAndStart();
  if (!server) return CannotListen(address, "gRPC refused the address or the certificate");
  return Address{address.host, static_cast<uint16_t>(port)};
}

Listener::Listener(Service& service) : health_(service.name()) {
  // The library does this by itself when it is loaded, but it is linked only if it is called.
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  builder_ = std::make_unique<grpc::ServerBuilder>();
  builder_->RegisterService(&service).RegisterService(&health_);
  SetTransportLimits(*builder_);
}

Listener::~Listener() {
  Close();
  if (idle_queue_) idle_queue_->Shutdown();
}

absl::Status Listener::Open(const Address& address,
                            const std::shared_ptr<grpc::ServerCredentials>& credentials) {
  const absl::StatusOr<Address> bound = StartServer(*builder_, address, credentials, server_);
  if (!bound.ok()) return bound.status();
  if (idle_queue_) idle_poller_ = std::jthread(PollNowAndThen, idle_queue_.get());
  address_ = *bound;
  return absl::OkStatus();
}

void Listener::Close() {
  if (server_) server_->Shutdown(std::chrono::system_clock::now() + kCloseLinger);
}

}  // namespace umwelt
