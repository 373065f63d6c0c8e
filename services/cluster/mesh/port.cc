#include "services/cluster/mesh/port.h"

#include <ifaddrs.h>
#include <netdb.h>

#include <array>
#include <optional>
#include <utility>

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/server_builder.h>

#include "services/rpc/port_limits.h"
#include "services/rpc/tls.h"

namespace umwelt::peer {
namespace {

// A frozen or cut-off node is noticed within the sum of these two.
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

// Empty for an address that only this machine or its link could call.
std::optional<std::string> RoutableNumber(const sockaddr* address, int family) {
  if (address == nullptr || (family != AF_UNSPEC && address->sa_family != family)) return {};
  std::array<char, NI_MAXHOST> text{};
  const socklen_t size = address->sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
  if (getnameinfo(address, size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST) != 0) {
    return {};
  }
  std::string number = text.data();
  if (number.starts_with("127.") || number == "::1" || number.starts_with("fe80:")) return {};
  return number;
}

std::optional<std::string> AddressOfHostName(int family) {
  addrinfo* all = nullptr;
  if (getaddrinfo(HostName().c_str(), nullptr, nullptr, &all) != 0) return {};
  const absl::Cleanup release = [all] { freeaddrinfo(all); };
  for (const addrinfo* each = all; each != nullptr; each = each->ai_next) {
    if (auto number = RoutableNumber(each->ai_addr, family)) return number;
  }
  return {};
}

std::optional<std::string> AddressOfInterface(int family) {
  ifaddrs* all = nullptr;
  if (getifaddrs(&all) != 0) return {};
  const absl::Cleanup release = [all] { freeifaddrs(all); };
  for (const ifaddrs* each = all; each != nullptr; each = each->ifa_next) {
    if (auto number = RoutableNumber(each->ifa_addr, family)) return number;
  }
  return {};
}

}  // namespace

absl::StatusOr<Port> OpenPort(const Options& options, grpc::Service& service,
                              ConnectionTracker& connections, Meter& meter) {
  const auto credentials = LoadCredentials(options.tls_cert, options.tls_key);
  if (!credentials.ok()) return credentials.status();
  grpc::ServerBuilder builder;
  builder.RegisterService(&service);
  for (const auto& [name, value] : kBothEnds) builder.AddChannelArgument(name, value);
  LimitBuffering(builder);
  Port port;
  auto acceptor = StartGrpcServer(
      {.address = options.listen,
       .credentials = *credentials,
       .acceptor = {.reserve = kPrivatePortReserve, .send_timeout = Millis(kPingTimeoutMs)},
       .small_requests = false},
      builder, port.server, connections, meter);
  if (!acceptor.ok()) return acceptor.status();
  port.acceptor = *std::move(acceptor);
  return port;
}

absl::StatusOr<Address> Advertised(const Options& options, const Address& bound) {
  Address address = options.advertise.value_or(bound);
  if (address.port == 0) address.port = bound.port;
  if (address.host != "0.0.0.0" && address.host != "::") return address;
  if (options.advertise) {
    return absl::InvalidArgumentError(fmt::format(
        "--peer-advertise needs an address that others can call, not {}", address.host));
  }
  const int family = address.host == "::" ? AF_UNSPEC : AF_INET;
  // An IP address, since others may not resolve the name: in Docker it is the container's. Debian
  // maps the host's name to loopback, hence the second try.
  for (const auto find : {AddressOfHostName, AddressOfInterface}) {
    if (std::optional<std::string> host = find(family)) return Address{*host, address.port};
  }
  return Address{"127.0.0.1", address.port};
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
