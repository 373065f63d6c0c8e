#include "services/cluster/peer/transport.h"

#include <netdb.h>

#include <array>
#include <utility>

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/server_builder.h>

#include "services/client/channel.h"
#include "services/gateway/listener.h"
#include "services/gateway/tls.h"

namespace umwelt::peer {
namespace {

// A node that is frozen or cut off is noticed within the two together, which is within its lease.
constexpr int kPingIntervalMs = 1000;
constexpr int kPingTimeoutMs = 3000;
constexpr int kMaxMessageBytes = 64 << 20;

constexpr std::array<std::pair<const char*, int>, 5> kBothEnds = {{
    {GRPC_ARG_KEEPALIVE_TIME_MS, kPingIntervalMs},
    {GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMs},
    {GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0},
    {GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0},
    {GRPC_ARG_MAX_RECEIVE_MESSAGE_LENGTH, kMaxMessageBytes},
}};

}  // namespace

absl::StatusOr<Port> OpenPort(const Options& options, grpc::Service& service) {
  const auto credentials = LoadCredentials(options.tls_cert, options.tls_key);
  if (!credentials.ok()) return credentials.status();
  grpc::ServerBuilder builder;
  builder.RegisterService(&service);
  for (const auto& [name, value] : kBothEnds) builder.AddChannelArgument(name, value);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  Port port;
  const auto bound = StartServer(builder, options.listen, *credentials, port.server);
  if (!bound.ok()) return bound.status();
  port.bound = *bound;
  return port;
}

absl::StatusOr<Address> Advertised(const Options& options, const Address& bound) {
  if (options.advertise) return *options.advertise;
  if (bound.host != "0.0.0.0" && bound.host != "::") return bound;
  // A number, since others may not know the name: in Docker it is the container's.
  const std::string host = HostName();
  const addrinfo hints = {.ai_family = bound.host == "::" ? AF_UNSPEC : AF_INET};
  addrinfo* found = nullptr;
  int failure = getaddrinfo(host.c_str(), nullptr, &hints, &found);
  std::array<char, NI_MAXHOST> number{};
  if (failure == 0) {
    const absl::Cleanup release = [found] { freeaddrinfo(found); };
    failure = getnameinfo(found->ai_addr, found->ai_addrlen, number.data(), number.size(), nullptr,
                          0, NI_NUMERICHOST);
  }
  if (failure == 0) return Address{number.data(), bound.port};
  return absl::FailedPreconditionError(
      fmt::format("cannot find the address of this host, \"{}\" ({}); give --peer-advertise", host,
                  gai_strerror(failure)));
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> CallerCredentials(
    const Options& options) {
  return CredentialsFor({.tls = !options.tls_cert.empty(), .tls_ca = options.tls_ca});
}

std::shared_ptr<grpc::Channel> ChannelTo(
    const std::string& address, const Options& options,
    const std::shared_ptr<grpc::ChannelCredentials>& credentials) {
  grpc::ChannelArguments arguments;
  for (const auto& [name, value] : kBothEnds) arguments.SetInt(name, value);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 500);
  // In spite of its name, it is how long one attempt to connect may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, kPingTimeoutMs);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  if (!options.tls_name.empty()) arguments.SetSslTargetNameOverride(options.tls_name);
  return grpc::CreateCustomChannel(address, credentials, arguments);
}

}  // namespace umwelt::peer
