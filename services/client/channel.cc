#include "services/client/channel.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <fstream>
#include <sstream>
#include <system_error>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <grpcpp/channel.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/support/channel_arguments.h>
#include <grpcpp/support/status.h>

namespace umwelt {
namespace {

constexpr std::chrono::seconds kConnectTimeout{5};
constexpr std::chrono::milliseconds kSecondTryTimeout{700};
constexpr int kFirstReconnectMs = 100;
constexpr int kLongestReconnectMs = 2000;
// Twice the least that a node permits, so that jitter never trips `too_many_pings`.
constexpr int kKeepaliveMs = 20'000;
constexpr int kKeepaliveTimeoutMs = 10'000;
constexpr int kMaxResponseBytes = 64 << 20;

std::string WithHost(const std::string& address) {
  if (std::ranges::all_of(address, absl::ascii_isdigit)) return "127.0.0.1:" + address;
  return address.starts_with(':') ? "127.0.0.1" + address : address;
}

grpc::ChannelArguments ClientArguments() {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, kFirstReconnectMs);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, kLongestReconnectMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveTimeoutMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Otherwise `http_proxy` in the environment captures even a connection to this machine.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Otherwise all the channels of a process share one connection.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetMaxReceiveMessageSize(kMaxResponseBytes);
  return arguments;
}

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> CredentialsFor(const Endpoint& endpoint) {
  if (endpoint.tls_ca.empty()) {
    return endpoint.tls ? grpc::SslCredentials({}) : grpc::InsecureChannelCredentials();
  }
  const std::ifstream file(endpoint.tls_ca);
  if (!file) {
    return absl::InvalidArgumentError(absl::StrCat("cannot read ", endpoint.tls_ca, ": ",
                                                   std::generic_category().message(errno)));
  }
  std::ostringstream pem;
  pem << file.rdbuf();
  if (!absl::StrContains(pem.str(), "-----BEGIN CERTIFICATE-----")) {
    return absl::InvalidArgumentError(absl::StrCat(endpoint.tls_ca, " holds no PEM certificate"));
  }
  return grpc::SslCredentials({.pem_root_certs = pem.str()});
}

absl::StatusOr<std::shared_ptr<grpc::Channel>> NewChannel(const Endpoint& endpoint) {
  if (endpoint.address.empty() || absl::StrContains(endpoint.address, "://")) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", endpoint.address, "\" is not an address; write it like 127.0.0.1:7700"));
  }
  const auto credentials = CredentialsFor(endpoint);
  if (!credentials.ok()) return credentials.status();
  return grpc::CreateCustomChannel(WithHost(endpoint.address), *credentials, ClientArguments());
}

bool AwaitConnection(grpc::Channel& channel) {
  using std::chrono::system_clock;
  const auto deadline = system_clock::now() + kConnectTimeout;
  for (;;) {
    const grpc_connectivity_state state = channel.GetState(/*try_to_connect=*/true);
    if (state == GRPC_CHANNEL_READY) return true;
    if (state == GRPC_CHANNEL_TRANSIENT_FAILURE) {
      return channel.WaitForConnected(system_clock::now() + kSecondTryTimeout);
    }
    if (!channel.WaitForStateChange(state, deadline)) return false;
  }
}

absl::StatusOr<std::shared_ptr<grpc::Channel>> Connect(const Endpoint& endpoint) {
  auto made = NewChannel(endpoint);
  if (!made.ok() || AwaitConnection(**made)) return made;
  const bool tls = endpoint.tls || !endpoint.tls_ca.empty();
  return absl::UnavailableError(absl::StrCat(
      "cannot connect to ", WithHost(endpoint.address),
      ": check that a server is running there, and that it ",
      tls ? "uses TLS, with a certificate for that name from an authority that is trusted"
          : "does not require TLS"));
}

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

}  // namespace umwelt
